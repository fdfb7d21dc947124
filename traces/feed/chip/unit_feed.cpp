#include "traces/feed/chip/unit_feed.h"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "support/error.h"

namespace gfsim::pto::chip {
namespace {

std::size_t slot_of(Pipe pipe) { return static_cast<std::size_t>(pipe); }

}  // namespace

FeedContext::FeedContext(const Program& program, const Vocabulary& vocabulary, std::size_t sources)
    : program(program), vocabulary(vocabulary), promised(sources * counters_per_unit) {
  for (const Form& form : program.forms) {
    first_pattern_.push_back(patterns_.size() / vocabulary.words);
    for (const Action& action : form.actions) {
      patterns_.resize(patterns_.size() + vocabulary.words);
      vocabulary.describe(form, action, &patterns_[patterns_.size() - vocabulary.words]);
    }
  }
}

UnitFeed::UnitFeed(FeedContext& context, const Placement& placement, std::size_t unit)
    : context_(context),
      placement_(placement),
      block_(*placement.block),
      unit_(unit),
      waits_(context.program.channels.size()),
      crossings_(block_.crossings) {
  for (std::size_t pipe = 0; pipe < pipe_count; ++pipe)
    lanes_[pipe] = context.vocabulary.lane_of(unit, static_cast<Pipe>(pipe));
  skip_other_units();
}

void UnitFeed::skip_other_units() {
  while (!is_done() && block_.steps[position_].unit != unit_) ++position_;
}

Count UnitFeed::everything_so_far(std::size_t slot) const {
  return {counter(unit_, slot), context_.promised[counter(unit_, slot)]};
}

inline void UnitFeed::add(PlannedToken token) {
  for (const std::uint16_t post : token.posts) ++context_.promised[post];
  tokens_.push_back(token);
}

void UnitFeed::add_wait(Word lane, Reason reason, Count gate, Count await) {
  add({.lane = lane, .reason = reason, .gate = gate, .await = await});
}

std::span<const PlannedToken> UnitFeed::next() {
  tokens_.clear();
  if (!std::exchange(has_started_, true)) {
    const Word lane = context_.vocabulary.signal_lane(unit_, false);
    add({.lane = lane,
         .role = placement_.begins_launch ? Role::launch : Role::start,
         .posts = {static_cast<std::uint16_t>(counter(unit_, all_tokens_counter))}});
    add_wait(lane, Reason::start, everything_so_far(all_tokens_counter), {});
  }
  const Step& step = block_.steps[position_];
  const Form& form = context_.program.forms[step.form];
  for (std::size_t action = 0; action < form.actions.size(); ++action) plan(step, form, action);
  ++position_;
  skip_other_units();
  return tokens_;
}

inline void UnitFeed::plan(const Step& step, const Form& form, std::size_t index) {
  const Action& action = form.actions[index];
  const bool works = action.role == Role::work || action.role == Role::transfer;
  if (works && !lanes_[slot_of(action.pipe)]) {
    throw Error(fmt::format("{}:{}: this {} is for the pipe {}, which {} does not have",
                            context_.program.trace.name, step.line, name_of(form.opcode),
                            spelling(action.pipe), spelling(unit_at(unit_))));
  }
  const auto own = [&](std::size_t slot) { return static_cast<std::uint16_t>(counter(unit_, slot)); };
  const std::size_t channel = first_channel_counter + action.channel;
  // A flag on a pipe that the unit lacks passes through a lane that holds up no work.
  const std::optional<Word> lane = lanes_[slot_of(action.pipe)];
  PlannedToken token{.pattern = context_.pattern(step.form, index),
                     .address = step.address,
                     .lane = lane ? *lane : context_.vocabulary.signal_lane(unit_, false),
                     .role = action.role,
                     .posts = {own(slot_of(action.pipe)), own(all_tokens_counter)},
                     .stands_for_record = index == form.main_action};
  switch (action.role) {
    case Role::set_flag:
      token.posts[2] = own(channel);
      [[fallthrough]];
    case Role::barrier:
      token.reason = action.role == Role::barrier ? Reason::barrier : Reason::flag;
      // Other pipes have no latency, so their order is enough.
      if (moves_data(action.pipe)) token.await = everything_so_far(slot_of(action.pipe));
      break;
    case Role::wait_flag:
      token.reason = Reason::flag;
      // The scalar pipe is the one that dispatches.
      (action.pipe == Pipe::s ? token.gate : token.await) = {
          own(channel),
          placement_.before[unit_][channel] + ++waits_[action.channel] - (form.has_second_buffer ? 1 : 0)};
      break;
    case Role::fence:
      token.reason = Reason::barrier;
      token.gate = everything_so_far(all_tokens_counter);
      break;
    case Role::signal: {
      const bool of_chip = context_.program.channels[action.channel].scope == Scope::chip;
      token.reason = Reason::signal;
      token.lane =
          context_.vocabulary.signal_lane(unit_, action.pipe == Pipe::mte3 || action.pipe == Pipe::fix);
      token.await = everything_so_far(slot_of(action.pipe));
      token.posts = {of_chip ? static_cast<std::uint16_t>(channel) : own(channel)};
      return add(token);
    }
    case Role::wait_signal:
      wait_for_signal(token, action.channel);
      break;
    default:
      wait_for_hazards(token, step, form, action.pipe);
  }
  add(token);
}

void UnitFeed::wait_for_signal(PlannedToken& token, std::uint16_t channel) {
  const std::size_t slot = first_channel_counter + channel;
  const std::uint32_t nth = ++waits_[channel];
  token.reason = Reason::signal;
  if (const auto shared = placement_.chip_signals.find(channel); shared != placement_.chip_signals.end()) {
    token.gate = {slot, shared->second.sent + nth * shared->second.units};
    return;
  }
  // With no peer, it waits for the counter that nothing adds to.
  token.gate = {0, 1};
  for_each_bit(block_.peers(unit_, context_.program.channels[channel]), [&](std::size_t peer) {
    if (token.gate.counter != 0) add_wait(token.lane, Reason::signal, token.gate, {});
    token.gate = {counter(peer, slot), placement_.before[peer][slot] + nth};
  });
}

void UnitFeed::switch_halves(const Form& fill) {
  for (const Touch& touch : fill.touches) {
    if (!touch.writes || touch.memory == Memory::global) continue;
    const auto known =
        std::ranges::find_if(doubled_, [&](const Touch* buffer) { return buffer->overlaps(touch); });
    const auto index = static_cast<std::size_t>(known - doubled_.begin());
    if (index == std::numeric_limits<Word>::digits) continue;
    if (known == doubled_.end()) doubled_.push_back(&touch);
    halves_ ^= Word{1} << index;
  }
}

inline bool UnitFeed::conflict(const Recent& a, const Recent& b) const {
  for (const Touch& x : a.form->touches) {
    for (const Touch& y : b.form->touches) {
      if (x.memory != y.memory || !(x.writes || y.writes)) continue;
      const Range &p = x.region.range, &q = y.region.range;
      bool shares_bytes = x.memory == Memory::global
                              ? a.address <= b.address + q.last && b.address <= a.address + p.last
                              : p.overlaps(q);
      for_each_bit(a.halves ^ b.halves, [&](std::size_t buffer) {
        if (doubled_[buffer]->overlaps(x) && doubled_[buffer]->overlaps(y)) shares_bytes = false;
      });
      if (shares_bytes) return true;
    }
  }
  return false;
}

// As a compiler would, this puts a wait into the record's pipe for each other pipe that it depends on.
inline void UnitFeed::wait_for_hazards(PlannedToken& token, const Step& step, const Form& form, Pipe pipe) {
  const auto wait_for = [&](Count count) {
    if (token.await.value != 0) add_wait(token.lane, Reason::buffer, {}, token.await);
    token.reason = Reason::buffer;
    token.await = count;
  };
  for (; !crossings_.empty() && crossings_[0].position <= position_; crossings_ = crossings_.subspan(1)) {
    const Crossing& crossing = crossings_[0];
    const std::size_t slot = slot_of(crossing.pipe);
    if (crossing.position == position_)
      wait_for({counter(crossing.unit, slot), placement_.before[crossing.unit][slot] + crossing.count});
  }
  if (block_.has_flags(unit_) || form.touches.empty()) return;

  if (form.has_second_buffer) switch_halves(form);
  const Recent now{&form, step.address, pipe, context_.promised[counter(unit_, slot_of(pipe))] + 1, halves_};
  std::array<std::uint32_t, pipe_count>& known = known_[slot_of(pipe)];
  std::array<std::uint32_t, pipe_count> needed = known;
  for (const Recent& earlier : recent_) {
    std::uint32_t& count = needed[slot_of(earlier.pipe)];
    if (earlier.pipe != pipe && earlier.count > count && conflict(earlier, now)) count = earlier.count;
  }
  for (std::size_t other = 0; other < pipe_count; ++other)
    if (std::exchange(known[other], needed[other]) != needed[other])
      wait_for({counter(unit_, other), needed[other]});
  if (recent_.size() < context_.vocabulary.window) return recent_.push_back(now);

  const Recent leaving = std::exchange(recent_[oldest_], now);
  oldest_ = oldest_ + 1 == recent_.size() ? 0 : oldest_ + 1;
  token.gate = {counter(unit_, slot_of(leaving.pipe)), leaving.count};
  if (token.reason == Reason::none) token.reason = Reason::window;
}

void UnitFeed::pack(const PlannedToken& planned, Word id, Word* token) const {
  const Vocabulary& fields = context_.vocabulary;
  if (planned.pattern != nullptr) {
    std::copy_n(planned.pattern, fields.words, token);
  } else {
    fields.role.set(token, static_cast<Word>(planned.role));
  }
  fields.id.set(token, id);
  fields.address.set(token, planned.address);
  fields.lane.set(token, planned.lane);
  fields.reason.set(token, static_cast<Word>(planned.reason));
  fields.gate.set(token, planned.gate.counter);
  fields.gate_count.set(token, planned.gate.value);
  fields.await.set(token, planned.await.counter);
  fields.await_count.set(token, planned.await.value);
  for (std::size_t i = 0; i < planned.posts.size(); ++i) fields.posts.set(token, planned.posts[i], i);
}

}  // namespace gfsim::pto::chip
