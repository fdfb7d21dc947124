#include "reports/recorded_run.h"

#include <fmt/format.h>

#include "support/parallel.h"
#include "topologies/davinci/legacy.h"

namespace gfsim {
namespace {

std::uint32_t rob_size(const davinci::Config& config) {
  return static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
}

davinci::Program decode_for_what_ifs(const pto::Trace& trace, const davinci::Config& config) {
  return davinci::decode(trace, config.semantics(), 2 * rob_size(config));
}

void add_prices(const davinci::Config& config, const std::string& trace_name, RecordedCore& core) {
  core.prices.reserve(core.records.size());
  for (const pto::Record& record : core.records) {
    davinci::Instruction instruction;
    davinci::measure(record, config.semantics(), trace_name, instruction);
    core.prices.push_back(davinci::price(config, instruction));
  }
}

void describe_cores(const davinci::Config& config, Keep keep, RecordedRun& run) {
  for (const auto& [block, records] : run.trace->blocks) {
    RecordedCore core{block, records};
    if (keep >= Keep::producers) core.producers = {records, config.semantics(), rob_size(config)};
    if (keep >= Keep::prices) add_prices(config, run.trace->name, core);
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
