#include "analysis/kernel_changes.h"

#include "analysis/groups.h"

namespace gfsim::analysis {
namespace {

constexpr std::size_t groups_tried = 3;

// The instructions keep their place in the data flow, and become the cheapest that there is.
Workload with_free_instructions(const RecordedRun& run, GroupKey key_of, Word key) {
  const auto program = std::make_shared<pto::Program>(*run.workload.program_for(*run.result.graph));
  for (pto::CoreProgram& code : program->cores) {
    const std::vector<pto::Record>& records = run.workload.trace->blocks.at(code.block);
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (key_of(records[i]) != key) continue;
      pto::Instruction& instruction = code.instructions[i];
      instruction.opcode = pto::Opcode::TASSIGN;
      instruction.price_class = pto::PriceClass::none;
      instruction.first_bytes = instruction.second_bytes = instruction.work = 0;
    }
  }
  return {run.workload.name, nullptr, {program}};
}

}  // namespace

std::vector<KernelChange> propose_kernel_changes(const RecordedRun& run, const Explanation& explanation) {
  const bool has_lines = !explanation.heaviest_lines.empty();
  const std::vector<HeavyGroup>& groups =
      has_lines ? explanation.heaviest_lines : explanation.heaviest_shapes;
  const GroupKey key_of = has_lines ? line_key : shape_key;
  std::vector<KernelChange> changes;
  for (const HeavyGroup& group : std::span(groups).first(std::min(groups.size(), groups_tried))) {
    const Word key = key_of(run.cores[group.heaviest.core].records[group.heaviest.position]);
    changes.push_back(
        {group.name + " is free", [&run, key_of, key] { return with_free_instructions(run, key_of, key); }});
  }
  return changes;
}

}  // namespace gfsim::analysis
