#include "reports/recorded_run.h"

#include <fmt/core.h>

#include "support/parallel.h"
#include "topologies/davinci/prices.h"

namespace gfsim {

RecordedRun record_run(const davinci::Config& config, std::shared_ptr<const pto::Trace> trace,
                       davinci::RunOptions options) {
  const auto rob_entries = static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
  RecordedRun run{.program = davinci::decode(*trace, config.semantics(), 2 * rob_entries)};
  run.trace = std::move(trace);
  davinci::Timeline timeline;
  options.listeners.push_back(&timeline);
  const auto describe_cores = [&] {
    for (const davinci::CoreProgram& code : run.program.cores) {
      RecordedCore& core = run.cores.emplace_back(RecordedCore{code.block, run.trace->blocks.at(code.block)});
      core.producers = {core.records, config.semantics(), rob_entries};
      core.prices.reserve(code.instructions.size());
      for (const davinci::Instruction& instruction : code.instructions)
        core.prices.push_back(davinci::price(config, instruction));
    }
  };
  const auto simulate = [&] {
    for (const davinci::CoreProgram& code : run.program.cores)
      timeline.cores[code.block].reserve(code.instructions.size());
    run.result = davinci::run(config, run.program, options);
  };
  parallel_for(2, [&](std::size_t job) { job == 0 ? simulate() : describe_cores(); });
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
