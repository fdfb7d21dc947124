#include "analysis/kernel_changes.h"

#include "analysis/groups.h"
#include "traces/feed/chip/program.h"
#include "traces/feed/transfers.h"

namespace gfsim::analysis {
namespace {

constexpr std::size_t groups_tried = 3;

// For a whole chip: the group's records get copies of their forms, which `change` has seen.
Workload with_changed_forms(const RecordedRun& run, GroupKey key_of, Word key,
                            void (*change)(pto::chip::Form&)) {
  const auto program = std::make_shared<pto::chip::Program>(*run.workload.chip);
  std::map<std::uint32_t, std::uint32_t> copies;
  for (pto::chip::Block& block : program->blocks) {
    const std::vector<pto::Record>& records = run.workload.trace->blocks.at(block.index);
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (key_of(records[i]) != key) continue;
      pto::chip::Step& step = block.steps[i];
      const auto [copy, is_new] = copies.try_emplace(std::uint32_t{step.form}, program->forms.size());
      if (is_new) change(program->forms.emplace_back(pto::chip::Form(program->forms[step.form])));
      step.form = copy->second & 0x3fffffffU;
    }
  }
  return {.name = run.workload.name, .chip = program};
}

// Flags and signals stay, since the kernel needs them.
void make_free(pto::chip::Form& form) {
  using pto::chip::Role;
  for (pto::chip::Action& action : form.actions)
    if (action.role == Role::work || action.role == Role::transfer) action.role = Role::pass;
}

void add_chip_changes(const RecordedRun& run, const HeavyGroup& group, GroupKey key_of, Word key,
                      std::vector<KernelChange>& changes) {
  const pto::chip::Program& program = *run.workload.chip;
  const pto::chip::Form& form =
      program.forms[program.blocks[group.heaviest.core].steps[group.heaviest.position].form];
  const auto add = [&](const char* what, void (*change)(pto::chip::Form&)) {
    changes.push_back({group.name + what,
                       [&run, key_of, key, change] { return with_changed_forms(run, key_of, key, change); }});
  };
  const pto::chip::Role role = form.actions[form.main_action].role;
  if (role == pto::chip::Role::work || role == pto::chip::Role::transfer) add(" is free", make_free);
  if (role == pto::chip::Role::transfer && !form.stores)
    add(" always hits L2", [](pto::chip::Form& load) { load.always_hits = true; });
}

// The same for a machine of plain cores. The instructions keep their place in the data flow.
Workload with_changed_instructions(const RecordedRun& run, GroupKey key_of, Word key,
                                   void (*change)(pto::Instruction&)) {
  const auto program = std::make_shared<pto::Program>(*run.workload.program_for(*run.result.graph));
  for (pto::CoreProgram& code : program->cores) {
    const std::vector<pto::Record>& records = run.workload.trace->blocks.at(code.block);
    for (std::size_t i = 0; i < records.size(); ++i)
      if (key_of(records[i]) == key) change(code.instructions[i]);
  }
  return {run.workload.name, run.workload.trace, {program}};
}

void make_cheapest(pto::Instruction& instruction) {
  instruction.opcode = pto::Opcode::TASSIGN;
  instruction.price_class = pto::PriceClass::none;
  instruction.first_bytes = instruction.second_bytes = instruction.work = 0;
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
    if (run.workload.chip) {
      add_chip_changes(run, group, key_of, key, changes);
      continue;
    }
    const auto add = [&](const char* what, void (*change)(pto::Instruction&)) {
      changes.push_back({group.name + what, [&run, key_of, key, change] {
                           return with_changed_instructions(run, key_of, key, change);
                         }});
    };
    add(" is free", make_cheapest);
    const pto::Opcode opcode =
        run.cores[group.heaviest.core].records[group.heaviest.position].operation->opcode;
    if (opcode == pto::Opcode::TLOAD && pto::asks_for_transfers(*run.result.graph))
      add(" always hits L2", [](pto::Instruction& load) { load.always_hits = true; });
  }
  return changes;
}

}  // namespace gfsim::analysis
