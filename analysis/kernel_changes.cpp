#include "analysis/kernel_changes.h"

#include "analysis/groups.h"
#include "traces/feed/chip/program.h"
#include "traces/feed/transfers.h"

namespace gfsim::analysis {
namespace {

constexpr std::size_t groups_tried = 3;

using pto::chip::Form, pto::chip::Role;

// Whether `form` uses bytes on the chip that `fill` writes.
bool uses_buffer_of(const Form& form, const Form& fill) {
  for (const pto::chip::Touch& written : fill.touches) {
    if (!written.writes || written.memory == pto::Memory::global) continue;
    for (const pto::chip::Touch& touch : form.touches)
      if (touch.overlaps(written)) return true;
  }
  return false;
}

// The waits just before the step at `position` for a flag from a pipe that uses the buffer which it fills.
std::vector<std::size_t> waits_for_room(const pto::chip::Program& program, const pto::chip::Block& block,
                                        std::size_t position) {
  constexpr std::size_t look_back = 64;
  const pto::chip::Step& step = block.steps[position];
  const Form& fill = program.forms[step.form];
  std::vector<std::size_t> waits;
  for (std::size_t back = 1; back <= std::min(position, look_back); ++back) {
    const std::size_t i = position - back;
    const pto::chip::Action& action = program.forms[block.steps[i].form].actions[0];
    if (block.steps[i].unit != step.unit || action.pipe != fill.actions[0].pipe) continue;
    if (action.role != Role::wait_flag) {
      if (waits.empty()) continue;  // one wait may serve several fills
      break;
    }
    const auto is_user = [&](const Form& form) {
      return form.actions[0].pipe == program.channels[action.channel].first && uses_buffer_of(form, fill);
    };
    if (std::ranges::any_of(program.forms, is_user)) waits.push_back(i);
  }
  return waits;
}

// For a whole chip: the group's records get copies of their forms, which `change` has seen.
Workload with_changed_forms(const RecordedRun& run, GroupKey key_of, Word key, void (*change)(Form&),
                            bool with_their_waits) {
  const pto::chip::Program& original = *run.workload.chip;
  const auto program = std::make_shared<pto::chip::Program>(original);
  std::map<std::uint32_t, std::uint32_t> copies;
  for (std::size_t block = 0; block < original.blocks.size(); ++block) {
    const pto::chip::Block& before = original.blocks[block];
    const auto change_step = [&](std::size_t position) {
      const std::uint32_t form = before.steps[position].form;
      const auto [copy, is_new] = copies.try_emplace(form, program->forms.size());
      if (is_new) change(program->forms.emplace_back(original.forms[form]));
      program->blocks[block].steps[position].form = copy->second & 0x3fffffffU;
    };
    const std::vector<pto::Record>& records = run.workload.trace->blocks.at(before.index);
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (key_of(records[i]) != key) continue;
      change_step(i);
      if (with_their_waits) std::ranges::for_each(waits_for_room(original, before, i), change_step);
    }
  }
  return {.name = run.workload.name, .chip = program};
}

// Flags and signals stay, since the kernel needs them.
void make_free(Form& form) {
  for (pto::chip::Action& action : form.actions)
    if (action.role == Role::work || action.role == Role::transfer) action.role = Role::pass;
}

void add_chip_changes(const RecordedRun& run, const HeavyGroup& group, GroupKey key_of, Word key,
                      std::vector<KernelChange>& changes) {
  const pto::chip::Program& program = *run.workload.chip;
  const Form& form = program.forms[program.blocks[group.heaviest.core].steps[group.heaviest.position].form];
  const auto add = [&](const char* what, void (*change)(Form&), bool with_their_waits = false) {
    changes.push_back({group.name + what, [&run, key_of, key, change, with_their_waits] {
                         return with_changed_forms(run, key_of, key, change, with_their_waits);
                       }});
  };
  const pto::chip::Action& action = form.actions[form.main_action];
  const bool loads = action.role == Role::transfer && !form.stores;
  if (action.role == Role::work || action.role == Role::transfer) add(" is free", make_free);
  if (loads) add(" always hits L2", [](Form& load) { load.always_hits = true; });
  if (form.actions.size() == 1 && (loads || (action.role == Role::work && action.pipe == pto::Pipe::mte1)))
    add(" has its buffer doubled", [](Form& marked) { marked.has_second_buffer = true; }, true);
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
