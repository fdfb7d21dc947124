#include "reports/recorded_run.h"

#include <fmt/format.h>

#include "support/parallel.h"
#include "topologies/davinci/prices.h"

namespace gfsim {

davinci::Program decode_for_what_ifs(const pto::Trace& trace, const davinci::Config& config) {
  return davinci::decode(trace, config.semantics(),
                         2 * static_cast<std::uint32_t>(config[davinci::Key::rob_entries]));
}

std::vector<RecordedCore> describe_cores(const pto::Trace& trace, const davinci::Program& program,
                                         const davinci::Config& config) {
  const auto rob_entries = static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
  std::vector<RecordedCore> cores;
  for (const davinci::CoreProgram& code : program.cores) {
    RecordedCore& core = cores.emplace_back(RecordedCore{code.block, trace.blocks.at(code.block)});
    core.producers = {core.records, config.semantics(), rob_entries};
    core.prices.reserve(code.instructions.size());
    for (const davinci::Instruction& instruction : code.instructions)
      core.prices.push_back(davinci::price(config, instruction));
  }
  return cores;
}

RecordedRun record_run(const davinci::Config& config, std::shared_ptr<const pto::Trace> trace,
                       davinci::RunOptions options) {
  RecordedRun run{.program = decode_for_what_ifs(*trace, config)};
  run.trace = std::move(trace);
  davinci::Timeline timeline;
  options.listeners.push_back(&timeline);
  const auto describe = [&] { run.cores = describe_cores(*run.trace, run.program, config); };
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
