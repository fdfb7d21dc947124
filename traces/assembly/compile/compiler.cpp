#include "traces/assembly/compile/compiler.h"

#include <fmt/format.h>

#include <utility>

#include "support/parse.h"
#include "support/text.h"

namespace gfsim::pto::assembly {
namespace {

bool is_yield(const Op& op) { return op.name == "scf.yield" || op.name == "pto.yield"; }
bool is_terminator(const Op& op) { return is_yield(op) || op.name == "scf.condition"; }

}  // namespace

Kernel Compiler::compile(const std::vector<std::size_t>& reached) {
  kernel_ = {};
  reached_ = &reached;
  for (const std::size_t function : reached) compile_function(function);
  return std::move(kernel_);
}

void Compiler::compile_function(std::size_t function) {
  const Definition& definition = functions_[function];
  const Op& op = *definition.op;
  bytes_ += op.bytes;
  if (bytes_ > 2 * max_program_bytes) refuse_launches(op);
  function_ = function;
  slots_ = 0;
  is_confined_ = definition.kind != CoreKind::none;
  const std::uint32_t begin = here();
  compile_region(op, op.regions[0], new_slots(op, op.regions[0].parameters.size()), {});
  emit(op, Code::leave);
  kernel_.functions.push_back({&op, definition.kind, begin, here(), slots_});
}

const Op* Compiler::compile_ops(const Region& region) {
  for (const Op& op : region.ops) {
    if (!is_terminator(op)) {
      compile_op(op);
    } else if (&op == &region.ops.back()) {
      return &op;
    } else {
      program_.fail(op, "this must be the last operation of its region");
    }
  }
  return nullptr;
}

void Compiler::compile_region(const Op& op, const Region& region, Slots parameters, Slots yielded) {
  const std::size_t outer_names = defined_.size();
  define_parameters(op, region, parameters);
  if (const Op* const last = compile_ops(region)) {
    if (!is_yield(*last)) program_.fail(*last, "this belongs in the first region of scf.while");
    emit_move(*last, all_operands(*last), yielded);
  } else if (yielded.count > 0) {
    program_.fail(op, "its region must end by yielding " + counted(yielded.count, "value"));
  }
  forget_names_after(outer_names);
}

void Compiler::compile_op(const Op& op) {
  if (++operations_ > max_operations) refuse_launches(op);
  if (op.name == "func.func" || op.is_module()) program_.fail(op, "this cannot stand inside a function");
  if (!op.regions.empty()) return compile_with_regions(op);
  if (op.is_call()) return compile_call(op);
  if (op.name == "arith.constant") return compile_constant(op);
  if (op.name == "return" || op.name == "func.return") {
    emit(op, Code::leave, all_operands(op));
  } else if (!compile_listed(op) && !compile_view_or_tile(op) && !compile_instruction(op) &&
             !compile_sync(op) && !compile_queue_op(op)) {
    program_.fail(op, why_refused(op.name));
  }
}

void Compiler::compile_with_regions(const Op& op) {
  const bool is_for = op.name == "scf.for", is_while = op.name == "scf.while";
  kernel_.spans.push_back({.begin = here(), .parent = span_, .is_loop = is_for || is_while});
  const std::uint32_t outer = std::exchange(span_, static_cast<std::uint32_t>(kernel_.spans.size() - 1));
  const Slots results = is_for                ? compile_for(op)
                        : is_while            ? compile_while(op)
                        : op.name == "scf.if" ? compile_if(op)
                                              : compile_section(op);
  kernel_.spans[span_].end = here();
  span_ = outer;
  define_results(op, results);
}

// The slots of the `iter_args` also hold the results.
Compiler::Slots Compiler::compile_for(const Op& op) {
  const std::vector<Slot> operands = all_operands(op), bounds(operands.begin(), operands.begin() + 3);
  const Slots parameters = new_slots(op, operands.size() - 2),
              carried{parameters.first + 1, parameters.count - 1};
  emit_move(op, {operands.begin() + 3, operands.end()}, carried);
  emit(op, Code::enter_loop, bounds).result = parameters.first;
  const std::uint32_t body = here();
  compile_region(op, op.regions[0], parameters, carried);
  Instruction& repeat = emit(op, Code::repeat_loop, bounds);
  repeat.result = parameters.first;
  repeat.target = body;
  kernel_.code[body - 1].target = here();
  return carried;
}

Compiler::Slots Compiler::compile_if(const Op& op) {
  const Slots results = new_slots(op, op.result_count());
  if (results.count > 0 && op.regions.size() < 2) program_.fail(op, "with results, it needs an else region");
  emit(op, Code::jump_unless, {slot_of(op, op.operands[0].token)});
  std::uint32_t jump = here() - 1;
  compile_region(op, op.regions[0], {}, results);
  if (op.regions.size() > 1) {
    emit(op, Code::jump);
    kernel_.code[std::exchange(jump, here() - 1)].target = here();
    compile_region(op, op.regions[1], {}, results);
  }
  kernel_.code[jump].target = here();
  return results;
}

Compiler::Slots Compiler::compile_while(const Op& op) {
  const Slots before = new_slots(op, op.operands.size()),
              after = new_slots(op, op.regions[1].parameters.size());
  emit_move(op, all_operands(op), before);
  const std::uint32_t top = here();
  const std::size_t outer_names = defined_.size();
  define_parameters(op, op.regions[0], before);
  const Op* const condition = compile_ops(op.regions[0]);
  if (condition == nullptr || is_yield(*condition) || condition->operands.empty())
    program_.fail(op, "its first region must end in scf.condition(%c)");
  const std::vector<Slot> operands = all_operands(*condition);
  emit_move(*condition, {operands.begin() + 1, operands.end()}, after);
  emit(*condition, Code::jump_unless, {operands[0]});
  const std::uint32_t exit = here() - 1;
  forget_names_after(outer_names);
  compile_region(op, op.regions[1], after, before);
  emit(op, Code::jump).target = top;
  kernel_.code[exit].target = here();
  return after;
}

// A region that runs once, on every core or on those of one kind.
Compiler::Slots Compiler::compile_section(const Op& op) {
  if (!op.name.starts_with("pto.section.")) {
    const Slots results = new_slots(op, op.result_count());
    compile_region(op, op.regions[0], {}, results);
    return results;
  }
  const std::uint32_t entry = here();
  const CoreKind kind = op.name == "pto.section.cube" ? CoreKind::cube : CoreKind::vector;
  emit(op, Code::enter_section).immediate = static_cast<std::int64_t>(kind);
  const bool was_confined = std::exchange(is_confined_, true);
  compile_region(op, op.regions[0], {}, {});
  is_confined_ = was_confined;
  kernel_.code[entry].target = here();
  return {};
}

void Compiler::compile_call(const Op& op) {
  const std::optional<std::size_t> callee = functions_.find(op.symbol(), function_);
  if (!callee) program_.fail(op, "there is no function " + in_quotes(op.symbol()) + " with a body");
  const std::size_t parameters = functions_[*callee].op->regions[0].parameters.size();
  if (op.operands.size() != parameters) {
    program_.fail(op, fmt::format("{} takes {}, not {}", in_quotes(op.symbol()),
                                  counted(parameters, "argument"), op.operands.size()));
  }
  Instruction& call = emit_with_results(op, Code::call, all_operands(op), op.result_count());
  call.target = static_cast<std::uint32_t>(std::ranges::lower_bound(*reached_, *callee) - reached_->begin());
  call.immediate = static_cast<std::int64_t>(op.result_count());
  call.steps += static_cast<std::uint32_t>(op.result_count() / 4);
}

void Compiler::emit_move(const Op& op, std::vector<Slot> from, Slots to) {
  if (from.size() != to.count)
    program_.fail(op, fmt::format("it hands on {} in place of {}", counted(from.size(), "value"), to.count));
  if (!from.empty()) emit(op, Code::move, std::move(from)).result = to.first;
}

// Each launch has code of its own for the functions that it reaches.
void Compiler::refuse_launches(const Op& op) const {
  program_.fail(op, fmt::format("the launches together may reach at most {} operations or {} MiB of text; "
                                "choose among them with --func",
                                with_commas(max_operations), 2 * max_program_bytes >> 20));
}

Instruction& Compiler::emit(const Op& op, Code code, std::vector<Slot> operands) {
  const std::size_t steps = 1 + operands.size() / 4;
  return kernel_.code.emplace_back(Instruction{.code = code,
                                               .is_confined = is_confined_,
                                               .steps = static_cast<std::uint32_t>(steps),
                                               .operands = std::move(operands),
                                               .op = &op,
                                               .span = span_});
}

Instruction& Compiler::emit_with_results(const Op& op, Code code, std::vector<Slot> operands,
                                         std::size_t results) {
  const Slots slots = new_slots(op, results);
  define_results(op, slots);
  Instruction& instruction = emit(op, code, std::move(operands));
  if (results > 0) instruction.result = slots.first;
  return instruction;
}

Compiler::Slots Compiler::new_slots(const Op& op, std::size_t count) {
  values_ += count;
  if (values_ > max_values)
    program_.fail(op, fmt::format("a program may have at most {} values", with_commas(max_values)));
  return {std::exchange(slots_, slots_ + static_cast<Slot>(count)), count};
}

void Compiler::define(const Op& op, std::string_view name, Slots slots) {
  if (!names_.try_emplace(name, slots).second) program_.fail(op, in_quotes(name) + " is defined twice");
  defined_.push_back(name);
}

void Compiler::define_parameters(const Op& op, const Region& region, Slots slots) {
  if (region.parameters.size() != slots.count)
    program_.fail(op, fmt::format("its region must take {}", counted(slots.count, "argument")));
  for (const Parameter& parameter : region.parameters) define(op, parameter.name.text, {slots.first++, 1});
}

void Compiler::define_results(const Op& op, Slots slots) {
  if (!op.results.empty() && op.result_count() != slots.count)
    program_.fail(op, fmt::format("it has {}, not {}", counted(slots.count, "result"), op.result_count()));
  for (const ResultName& result : op.results) {
    define(op, result.name, {slots.first, result.count});
    slots.first += result.count;
  }
}

void Compiler::forget_names_after(std::size_t count) {
  for (; defined_.size() > count; defined_.pop_back()) names_.erase(defined_.back());
}

Slot Compiler::slot_of(const Op& op, const Token& operand) {
  const std::string_view text = operand.text;
  if (operand.kind == Token::Kind::number) {
    const std::optional<Word> number = parse_constant(text, DType::int64);
    if (!number) program_.source.fail(text, op.name, in_quotes(text) + " is not a whole number");
    Instruction& constant = emit(op, Code::constant);
    constant.immediate = number->bits;
    return constant.result = new_slots(op, 1).first;
  }
  const std::size_t hash = text.find('#');
  const auto found = names_.find(text.substr(0, hash));
  Slot index = 0;
  if (found == names_.end() || (hash != text.npos && !parse_number(text.substr(hash + 1), index)) ||
      index >= found->second.count) {
    program_.source.fail(text, op.name, in_quotes(text) + " is not defined here");
  }
  return found->second.first + index;
}

std::vector<Slot> Compiler::all_operands(const Op& op) {
  std::vector<Slot> slots;
  slots.reserve(op.operands.size());
  for (const Operand& operand : op.operands) slots.push_back(slot_of(op, operand.token));
  return slots;
}

std::vector<Slot> Compiler::tagged(const Op& op, std::string_view tag) {
  std::vector<Slot> slots;
  for (const Operand& operand : op.operands) {
    if (operand.tag == tag) slots.push_back(slot_of(op, operand.token));
  }
  return slots;
}

Slot Compiler::one_tagged(const Op& op, std::string_view tag) {
  const std::vector<Slot> slots = tagged(op, tag);
  if (slots.size() > 1) program_.fail(op, fmt::format("{} takes one value", tag));
  return slots.empty() ? no_slot : slots[0];
}

}  // namespace gfsim::pto::assembly
