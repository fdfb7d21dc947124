#include "traces/assembly/run/core.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.h"
#include "support/threads/cancellation.h"

namespace gfsim::pto::assembly {
namespace {

void assign(Value& to, const Value& from) {
  to.set(from);
  if (from.kind >= Word::Kind::unknown_shape && to.handle != from.handle) to.handle = from.handle;
}

std::string options_for(const Kernel& kernel, std::int64_t bits) {
  std::vector<std::string_view> options;
  for (std::size_t i = 0; i < kernel.needs.size(); ++i) {
    if ((bits >> std::min<std::size_t>(i, 63) & 1) != 0) options.emplace_back(kernel.needs[i]);
  }
  return printable(fmt::to_string(fmt::join(options, " ")));
}

}  // namespace

Core::Core(Session& session, const Kernel& kernel, const CorePlan& plan)
    : session_(session),
      kernel_(kernel),
      entry_(kernel.entries[plan.entry]),
      unit_(plan.unit),
      next_(&kernel.code[kernel.functions[entry_.function].begin]) {
  constexpr std::uint64_t steps_to_start = 64;  // about what it costs
  session.steps += steps_to_start;
  push_frame(kernel.functions[entry_.function], nullptr);
  Value* slot = slots_;
  for (const Argument& argument : entry_.arguments) {
    slot->set(argument.source == Code::constant ? argument.word
                                                : launch_value(argument.source, argument.word.dtype));
    if (argument.handle.type != nullptr) slot->handle = std::make_shared<Handle>(argument.handle);
    if (slot->kind == Kind::tile || slot->kind == Kind::multi_tile)
      check_tile(*slot->handle, slot->handle->type->count);
    ++slot;
  }
}

Stop Core::run(std::span<const Core> cores) {
  const Instruction* const code = kernel_.code.data();
  for (;;) {
    const Instruction& now = *next_;
    session_.steps += now.steps;
    if (session_.steps >= session_.next_checkpoint) checkpoint();
    switch (now.code) {
      using enum Code;
      case constant:
        slots_[now.result].set({now.immediate, is_real(now.dtype) ? Kind::real : Kind::integer, now.dtype});
        break;
      case select:
        this->select(now);
        break;
      case cast:
      case zero_extend:
        slots_[now.result].set(this->cast(now));
        break;
      case negate:
      case add_reals:
      case subtract_reals:
      case multiply_reals:
      case divide_reals:
      case min_real:
      case max_real:
      case compare_reals:
        slots_[now.result].set(compute_real(now));
        break;
      default:
        slots_[now.result].set(compute_integer(now));
        break;
      case block_index:
      case block_count:
      case subblock_index:
      case subblock_count:
        slots_[now.result].set(launch_value(now.code, now.dtype));
        break;

      case move:
        this->move(now.operands, slots_ + now.result);
        break;
      case jump:
        next_ = code + now.target;
        continue;
      case jump_unless:
        next_ = integer(0, "control flow") != 0 ? next_ + 1 : code + now.target;
        continue;
      case enter_section:
        next_ = kind() == static_cast<CoreKind>(now.immediate) ? next_ + 1 : code + now.target;
        continue;
      case enter_loop:
        this->enter_loop(now);
        continue;
      case repeat_loop: {
        if (session_.is_sketch) {
          finish_sketched_loop();
          break;
        }
        std::int64_t& index = slots_[now.result].bits;
        const bool ends = __builtin_add_overflow(index, operand(2).bits, &index) || index >= operand(1).bits;
        next_ = ends ? next_ + 1 : code + now.target;
        continue;
      }
      case call:
        this->call(now);
        continue;
      case leave:
        this->leave(now);
        if (is_finished()) return Stop::finished;
        continue;
      case trap:
        fail("the program reached a trap");

      case add_pointer:
        slots_[now.result].set(offset_pointer(operand(0), integer(1, "an address")));
        break;
      case cast_pointer:
        slots_[now.result].set({static_cast<std::int64_t>(address_in(operand(0))), Kind::pointer, now.dtype});
        break;
      case make_view:
        this->make_view(now);
        break;
      case partition_view:
        this->partition_view(now);
        break;
      case view_extent:
      case view_stride:
        measure_view(now);
        break;
      case declare_view:
        this->declare_view(*now.type);
        break;
      case subview:
      case subset:
        take_part(now);
        break;
      case allocate:
        this->allocate(now);
        break;
      case declare_tile:
      case assign:
      case pick_slot:
      case reshape:
      case set_valid:
      case get_valid:
        run_on_tile(now);
        break;
      case declare_array:
      case array_get:
      case array_set:
        run_on_array(now);
        break;
      case open_queue:
        this->open_queue(now);
        break;

      case load_scalar:
      case store_scalar:
        run_on_memory(now);
        break;
      case queue_allocate:
      case queue_push:
      case queue_pop:
      case queue_free:
        if (!run_on_queue(now, cores)) return Stop::waiting;
        break;
      case tile_instruction:
        run_instruction(now);
        break;
      case sync:
        run_sync(now);
        break;
    }
    ++next_;
    if (now.details != nullptr && session_.maker != nullptr && session_.maker->is_full())
      return Stop::batch_full;
  }
}

void Core::checkpoint() {
  constexpr std::uint64_t interval = 1 << 16;
  const RunLimits& limits = session_.limits;
  if (session_.steps > limits.steps) {
    fail(fmt::format(
        "the run is past the limit of {} steps; does a loop never end, or is the launch too large?",
        with_commas(limits.steps)));
  }
  throw_if_cancelled();
  session_.next_checkpoint = session_.steps + std::min(interval, limits.steps - session_.steps) + 1;
}

void Core::push_frame(const Function& function, const Instruction* call) {
  if (frames_.size() == max_call_depth) fail(fmt::format("calls may nest at most {} deep", max_call_depth));
  const std::size_t base = call == nullptr ? 0 : frames_.back().end, end = base + function.slots;
  if (end > max_values)
    fail(fmt::format("the calls under way may have at most {} values", with_commas(max_values)));
  if (end > stack_.size()) {
    session_.steps += end - stack_.size();
    stack_.resize(end);
  }
  frames_.push_back({call, base, end, call != nullptr && (call->is_confined || frames_.back().is_confined)});
  slots_ = stack_.data() + base;
}

void Core::enter_loop(const Instruction& loop) {
  if (operand(0).kind != Kind::integer || operand(1).kind != Kind::integer ||
      operand(2).kind != Kind::integer)
    fail_expecting(unknown_result(loop, "an integer"), "an integer", "control flow");
  const std::int64_t first = operand(0).bits, limit = operand(1).bits, step = operand(2).bits;
  if (step <= 0) fail(fmt::format("the step must be positive, not {}", step));
  const std::uint64_t distance = static_cast<std::uint64_t>(limit) - static_cast<std::uint64_t>(first);
  if (first < limit && distance > session_.limits.steps &&
      distance / static_cast<std::uint64_t>(step) > session_.limits.steps) {
    fail(fmt::format("a loop from {} to {} in steps of {} is past the limit of {} steps", first, limit, step,
                     with_commas(session_.limits.steps)));
  }
  slots_[loop.result].set(operand(0));
  if (session_.is_sketch && first < limit) {
    const std::uint64_t other_turns = (distance - 1) / static_cast<std::uint64_t>(step);
    slots_[loop.result].bits += static_cast<std::int64_t>(other_turns / 2) * step;
    sketched_loops_.emplace_back(session_.work(), static_cast<double>(other_turns));
  }
  next_ = first < limit ? next_ + 1 : &kernel_.code[loop.target];
}

void Core::finish_sketched_loop() {
  const auto [before, other_turns] = sketched_loops_.back();
  sketched_loops_.pop_back();
  const Work after = session_.work();
  session_.skipped.steps += (after.steps - before.steps) * other_turns;
  session_.skipped.records += (after.records - before.records) * other_turns;
}

void Core::call(const Instruction& call) {
  const Function& callee = kernel_.functions[call.target];
  if (callee.kind != CoreKind::none && callee.kind != kind()) {
    for (Slot i = 0; i < call.immediate; ++i) slots_[call.result + i].set({});
    ++next_;
    return;
  }
  const std::size_t caller = frames_.back().base;
  push_frame(callee, &call);
  for (std::size_t i = 0; i < call.operands.size(); ++i) assign(slots_[i], stack_[caller + call.operands[i]]);
  next_ = &kernel_.code[callee.begin];
}

void Core::leave(const Instruction& leave) {
  const Instruction* const call = frames_.back().call;
  frames_.pop_back();
  if (call == nullptr) return;
  Value* const caller = stack_.data() + frames_.back().base;
  if (call->immediate > 0) {
    const auto expected = static_cast<std::size_t>(call->immediate);
    if (leave.operands.size() != expected)
      fail(fmt::format("the caller expects {}, not {}", counted(expected, "result"), leave.operands.size()));
    move(leave.operands, caller + call->result);
  }
  slots_ = caller;
  next_ = call + 1;
}

// All at once, for a loop may swap the values that it carries.
void Core::move(std::span<const Slot> from, Value* to) {
  if (from.size() == 1) return assign(*to, slots_[from[0]]);
  moving_.resize(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) assign(moving_[i], slots_[from[i]]);
  for (std::size_t i = 0; i < from.size(); ++i) std::swap(to[i], moving_[i]);
}

void Core::select(const Instruction& instruction) {
  Value& result = slots_[instruction.result];
  const Word &condition = operand(0), &one = operand(1), &other = operand(2);
  if (condition.kind == Kind::unknown && one.is_scalar() && other.is_scalar()) {
    const auto needs = [](const Word& word) { return word.kind == Kind::unknown ? word.bits : 0; };
    result.set({condition.bits | needs(one) | needs(other), Kind::unknown, one.dtype});
  } else {
    assign(result, operand(integer(0, "an address") != 0 ? 1 : 2));
  }
}

void Core::fail_expecting(const Word& word, std::string_view expectation, std::string_view decides) const {
  static constexpr auto kind_names = std::to_array<std::string_view>(
      {"a value that gfsim does not compute", "an integer", "a float", "a scalar", "a pointer", "a pipe",
       "a view", "a tile", "a multi_tile_buf", "an array", "a view"});
  const bool is_missing = word.kind == (expectation == "a view" ? Kind::unknown_shape : Kind::unknown);
  if (!is_missing || decides.empty())
    fail(fmt::format("expected {}, not {}", expectation, kind_names[static_cast<std::size_t>(word.kind)]));
  std::string message = fmt::format("{} depends on a value that nobody gave; give {}", decides,
                                    options_for(kernel_, word.bits));
  if (const std::int64_t others = kernel_.missing_arguments & ~word.bits; others != 0)
    message += ". The program may also need " + options_for(kernel_, others);
  if (kernel_.loads_scalars && !session_.program.fill && (word.bits & ~kernel_.missing_arguments) == 0)
    message += ". For the scalars that it loads, there are --data and --fill";
  fail(message);
}

}  // namespace gfsim::pto::assembly
