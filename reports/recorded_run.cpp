#include "reports/recorded_run.h"

#include <fmt/format.h>

#include "support/parallel.h"
#include "topologies/davinci/prices.h"

namespace gfsim {
namespace {

std::uint32_t rob_size(const davinci::Config& config) {
  return static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
}

davinci::Program decode_for_what_ifs(const pto::Trace& trace, const davinci::Config& config) {
  return davinci::decode(trace, config.semantics(), 2 * rob_size(config));
}

void add_prices(const davinci::Config& config, const davinci::CoreProgram& code, RecordedCore& core) {
  core.prices.reserve(core.records.size());
  for (const davinci::Instruction& instruction : code.instructions)
    core.prices.push_back(davinci::price(config, instruction));
}

// Decodes a few records at a time, since a whole program is larger than its trace.
void decode_prices(const davinci::Config& config, const std::string& trace_name, RecordedCore& core) {
  constexpr std::size_t at_a_time = 1024;
  davinci::Decoder decoder(trace_name, config.semantics(), 1);
  davinci::Program part;
  for (std::size_t first = 0; first < core.records.size(); first += at_a_time) {
    decoder.start_over(part);
    decoder.decode(core.records.subspan(first, std::min(at_a_time, core.records.size() - first)), part);
    add_prices(config, part.cores.front(), core);
  }
}

// The run has its trace, and its program if that is kept.
void describe_cores(const davinci::Config& config, Keep keep, RecordedRun& run) {
  for (const auto& [block, records] : run.trace->blocks) {
    RecordedCore core{block, records};
    if (keep >= Keep::producers) core.producers = {records, config.semantics(), rob_size(config)};
    if (keep == Keep::prices) decode_prices(config, run.trace->name, core);
    if (keep == Keep::program) add_prices(config, run.program.cores[run.cores.size()], core);
    run.cores.push_back(std::move(core));
  }
}

}  // namespace

RecordedRun describe_run(const davinci::Config& config, std::shared_ptr<const pto::Trace> trace, Keep keep) {
  RecordedRun run{std::move(trace)};
  if (keep == Keep::program) run.program = decode_for_what_ifs(*run.trace, config);
  describe_cores(config, keep, run);
  return run;
}

RecordedRun record_run(const davinci::Config& config, std::shared_ptr<const pto::Trace> trace,
                       davinci::RunOptions options) {
  RecordedRun run{.program = decode_for_what_ifs(*trace, config)};
  run.trace = std::move(trace);
  davinci::Timeline timeline;
  options.listeners.push_back(&timeline);
  const auto describe = [&] { describe_cores(config, Keep::program, run); };
  const auto simulate = [&] {
    for (const davinci::CoreProgram& code : run.program.cores)
      timeline.cores[code.block].reserve(code.instructions.size());
    run.result = davinci::run(config, run.program, options);
  };
  parallel_for(2, [&](std::size_t job) { job == 0 ? simulate() : describe(); });
  for (RecordedCore& core : run.cores) core.executed = std::move(timeline.cores[core.block]);
  return run;
}

InstructionName name_instruction(const RecordedCore& core, std::uint32_t position) {
  const pto::Record& record = core.records[position];
  InstructionName name{core.block, position, record.sequence, record.operation->opcode, record.line};
  if (const pto::Annotations* notes = record.annotations; notes != nullptr && !notes->source_file.empty())
    name.source = fmt::format("{}:{}", notes->source_file, notes->source_line);
  return name;
}

}  // namespace gfsim
