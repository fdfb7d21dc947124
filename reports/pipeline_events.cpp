#include "reports/pipeline_events.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/parallel.h"
#include "topologies/davinci/legacy.h"

namespace gfsim {
namespace {

// Finds an instruction's place in davinci::lanes_of.
class LaneIndex {
 public:
  explicit LaneIndex(const davinci::Config& config) {
    for (std::size_t kind = 1; kind < first_.size(); ++kind)
      first_[kind] = first_[kind - 1] + config[davinci::lane_count_keys[kind - 1]];
  }
  std::size_t operator()(const davinci::Executed& instruction) const {
    return first_[static_cast<std::size_t>(pto::engine_of(instruction.opcode))] + instruction.lane;
  }

 private:
  std::array<std::size_t, pto::engine_names.size()> first_{};
};

std::optional<std::uint32_t> back_from(std::uint32_t place, std::uint64_t distance) {
  return distance <= place ? std::optional(static_cast<std::uint32_t>(place - distance)) : std::nullopt;
}

std::size_t derived_slot(PipelineEvents::Move move) {
  return static_cast<std::size_t>(move) - static_cast<std::size_t>(PipelineEvents::Move::fetch);
}

}  // namespace

// Keeps the condition that is met last; of equals, the one listed first.
class PipelineEvents::Conditions {
 public:
  explicit Conditions(const PipelineEvents& events) : events_(events) {}

  void after(Move move, std::optional<std::uint32_t> position, Time delay = 0,
             Cause::Kind kind = Cause::Kind::pipeline) {
    if (!position) return;
    const Time opens = events_.time_of({move, *position}) + delay;
    if (opens > last.opens)
      last = {{move, *position}, kind, opens, last.opens};
    else
      last.others_open = std::max(last.others_open, opens);
  }

  Gate last;

 private:
  const PipelineEvents& events_;
};

PipelineEvents::PipelineEvents(const RecordedCore& core, const davinci::Config& config)
    : core_(core), config_(config), lanes_(davinci::lanes_of(config).size()) {
  const LaneIndex index_of(config);
  lane_by_position_.reserve(core.executed.size());
  for (const davinci::Executed& instruction : core.executed)
    lane_by_position_.push_back(static_cast<std::uint16_t>(index_of(instruction)));
  // The two halves depend on timestamps alone. A lane and a time make one number, which sorts fast.
  const auto size = static_cast<std::uint32_t>(core.executed.size());
  const auto derive_lanes = [&] {
    dispatched_ = Order(positions_by_lane());
    issued_ = order_by(dispatched_.positions,
                       [&](std::uint32_t i) { return lane_of(i) * time_limit + time_of({Move::issue, i}); });
    for (const Move move : {Move::admit, Move::enter}) derived_[derived_slot(move)].resize(size);
    for (std::uint32_t i = 0; i < size; ++i) {
      derive<Move::admit>(i);
      derive<Move::enter>(i);
    }
  };
  const auto derive_the_rest = [&] {
    std::vector<std::uint32_t> program_order(size);
    std::iota(program_order.begin(), program_order.end(), 0);
    completed_ = order_by(std::move(program_order), [&](std::uint32_t i) {
      return time_of({Move::complete, i}) * lanes_ + lane_of(i);
    });
    for (const Move move : {Move::fetch, Move::send, Move::broadcast})
      derived_[derived_slot(move)].resize(size);
    for (std::uint32_t i = 0; i < size; ++i) {
      derive<Move::fetch>(i);
      derive<Move::send>(i);
      derive<Move::broadcast>(completed_.positions[i]);
    }
  };
  constexpr std::size_t worth_a_thread = 10000;
  parallel_for(
      2, [&](std::size_t job) { job == 0 ? derive_lanes() : derive_the_rest(); },
      size < worth_a_thread ? 1 : usable_processors());
}

PipelineEvents::Order::Order(std::vector<std::uint32_t> in_order)
    : positions(std::move(in_order)), ranks(positions.size()) {
  for (std::uint32_t rank = 0; rank < positions.size(); ++rank) ranks[positions[rank]] = rank;
}

// A counting sort.
std::vector<std::uint32_t> PipelineEvents::positions_by_lane() const {
  std::vector<std::uint32_t> next(lanes_), positions(lane_by_position_.size());
  for (const std::uint16_t lane : lane_by_position_) ++next[lane];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
  for (std::uint32_t i = 0; i < positions.size(); ++i) positions[next[lane_of(i)]++] = i;
  return positions;
}

// An insertion sort: an instruction overtakes only those that share the ROB with it.
template <class Key>
PipelineEvents::Order PipelineEvents::order_by(std::vector<std::uint32_t> nearly_sorted, Key key) const {
  const auto reach = static_cast<std::ptrdiff_t>(config_[davinci::Key::rob_entries]);
  const auto first = nearly_sorted.begin();
  for (auto next = first; next != nearly_sorted.end(); ++next) {
    const std::uint32_t position = *next;
    if (next == first || key(next[-1]) <= key(position)) continue;
    const auto place =
        std::ranges::upper_bound(next - std::min(reach, next - first), next, key(position), {}, key);
    std::copy_backward(place, next, next + 1);
    *place = position;
  }
  return Order(std::move(nearly_sorted));
}

std::optional<std::uint32_t> PipelineEvents::ahead_in_lane(const Order& order, std::uint32_t rank,
                                                           std::uint64_t places) const {
  if (places > rank || lane_of(order.positions[rank - places]) != lane_of(order.positions[rank]))
    return std::nullopt;
  return order.positions[rank - places];
}

// Flattened for one move, it computes nothing of a gate but the time.
template <PipelineEvents::Move Derived>
void PipelineEvents::derive(std::uint32_t position) {
  derived_[derived_slot(Derived)][position] = find_gate({Derived, position}).opens;
}

Time PipelineEvents::time_of(Event event) const {
  const auto [move, position] = event;
  if (move <= Move::retire) return core_.executed[position].stamps[static_cast<std::size_t>(move)];
  if (move <= Move::broadcast) return derived_[derived_slot(move)][position];
  return move == Move::finish ? core_.executed[position][davinci::Stage::start] + core_.prices[position] : 0;
}

[[gnu::flatten]] PipelineEvents::Gate PipelineEvents::gate_of(Event event) const { return find_gate(event); }

PipelineEvents::Gate PipelineEvents::find_gate(Event event) const {
  Conditions conditions(*this);
  switch (event.move) {
    case Move::fetch:
      fetch_conditions(conditions, event.position);
      break;
    case Move::alloc:
    case Move::send:
    case Move::rename:
    case Move::dispatch:
      front_end_conditions(conditions, event);
      break;
    case Move::admit:
    case Move::enter:
    case Move::issue:
    case Move::start:
      lane_conditions(conditions, event);
      break;
    default:
      completion_conditions(conditions, event);
  }
  return conditions.last;
}

void PipelineEvents::fetch_conditions(Conditions& conditions, std::uint32_t position) const {
  conditions.after(Move::fetch, back_from(position, 1));
  conditions.after(Move::alloc, back_from(position, config_[davinci::Key::fetch_width]), 1,
                   Cause::Kind::front_end);
  if (const pto::Annotations* notes = core_.records[position].annotations)
    conditions.after(Move::reset, 0, notes->issue_time, Cause::Kind::issue_time);
  // Fetch waits for a cycle that begins with room in the ROB. Those fetched before may take it first.
  const Time otherwise = conditions.last.opens;
  for (Time cycle = 0; cycle != conditions.last.opens;) {
    cycle = conditions.last.opens;
    std::uint32_t allocated = position;
    while (allocated > 0 && time_of({Move::alloc, allocated - 1}) >= cycle) --allocated;
    conditions.after(Move::retire, back_from(allocated, config_[davinci::Key::rob_entries]), 1,
                     Cause::Kind::rob_full);
  }
  if (conditions.last.kind == Cause::Kind::rob_full) conditions.last.others_open = otherwise;
}

void PipelineEvents::front_end_conditions(Conditions& conditions, Event event) const {
  using davinci::Key;
  const std::uint32_t position = event.position;
  // Each stage takes instructions in order from the one before, and needs a place that `frees` gives up.
  const auto in_order = [&](Move before, Move frees, Key width) {
    conditions.after(before, position);
    conditions.after(event.move, back_from(position, 1));
    conditions.after(frees, back_from(position, config_[width]), 1, Cause::Kind::front_end);
  };
  if (event.move == Move::alloc) {
    in_order(Move::fetch, Move::alloc, Key::rob_alloc_width);
    conditions.after(Move::retire, back_from(position, config_[Key::rob_entries]), 0, Cause::Kind::rob_full);
  } else if (event.move == Move::send) {
    in_order(Move::alloc, Move::rename, Key::rob_issue_width);
  } else if (event.move == Move::rename) {
    in_order(Move::send, Move::dispatch, Key::rename_width);
    if (conditions.last.opens >= time_of(event)) return;
    // Only the want of a tag is left, and tags come back at retirement.
    const auto freeing = std::ranges::lower_bound(
        core_.executed, time_of(event), {},
        [](const davinci::Executed& older) { return older[davinci::Stage::retire]; });
    conditions.after(Move::retire, static_cast<std::uint32_t>(freeing - core_.executed.begin()), 0,
                     Cause::Kind::tags_exhausted);
  } else {
    in_order(Move::rename, Move::dispatch, Key::dispatch_width);
    conditions.after(Move::admit,
                     ahead_in_lane(dispatched_, dispatched_.ranks[position], davinci::lane_fifo_entries), 1,
                     Cause::Kind::window_full);
  }
}

void PipelineEvents::lane_conditions(Conditions& conditions, Event event) const {
  using enum Cause::Kind;
  const std::uint32_t position = event.position, arrival = dispatched_.ranks[position],
                      turn = issued_.ranks[position];
  if (event.move == Move::admit) {
    conditions.after(Move::dispatch, position);
    conditions.after(Move::admit, ahead_in_lane(dispatched_, arrival, 1), 1, engine_wait);
    conditions.after(Move::enter, ahead_in_lane(dispatched_, arrival, davinci::lane_fifo_entries), 1,
                     window_full);
  } else if (event.move == Move::enter) {
    conditions.after(Move::admit, position);
    conditions.after(Move::enter, ahead_in_lane(dispatched_, arrival, 1), 1, engine_wait);
    // The lane's nth arrival takes the place that its (n - entries)th issue left.
    conditions.after(Move::issue, ahead_in_lane(issued_, arrival, config_[davinci::Key::window_entries]), 1,
                     window_full);
  } else if (event.move == Move::issue) {
    // Under frozen semantics an instruction can overtake a producer.
    for (const std::uint32_t producer : core_.producers.of(position))
      if (time_of({Move::broadcast, producer}) <= time_of(event)) conditions.after(Move::broadcast, producer);
    conditions.after(Move::enter, position);
    conditions.after(Move::issue, ahead_in_lane(issued_, turn, 1), 1, engine_wait);
    conditions.after(Move::start, ahead_in_lane(issued_, turn, davinci::lane_fifo_entries), 1, engine_wait);
  } else {
    conditions.after(Move::issue, position);
    conditions.after(Move::complete, ahead_in_lane(issued_, turn, 1), 0, engine_wait);
  }
}

void PipelineEvents::completion_conditions(Conditions& conditions, Event event) const {
  const std::uint32_t position = event.position;
  const auto completed_before = [&](std::uint64_t places) {
    const std::optional<std::uint32_t> rank = back_from(completed_.ranks[position], places);
    return rank ? std::optional(completed_.positions[*rank]) : std::nullopt;
  };
  if (event.move == Move::finish) {
    conditions.after(Move::start, position, core_.prices[position], Cause::Kind::execution);
  } else if (event.move == Move::complete) {
    conditions.after(Move::finish, position);
    conditions.after(Move::broadcast, completed_before(lanes_), 0, Cause::Kind::completion_bus);
  } else if (event.move == Move::broadcast) {
    conditions.after(Move::complete, position, 1);
    conditions.after(Move::broadcast, completed_before(1), 1, Cause::Kind::completion_bus);
  } else if (event.move == Move::retire) {
    conditions.after(Move::broadcast, position, 1);
    conditions.after(Move::retire, back_from(position, 1));
  }
}

Time PipelineEvents::earliest_start(std::uint32_t position, Time cycle) const {
  const pto::Annotations* notes = core_.records[position].annotations;
  Time earliest = notes != nullptr ? notes->issue_time : 0;
  for (const std::uint32_t producer : core_.producers.of(position)) {
    const Time ready = time_of({Move::broadcast, producer});
    if (time_of({Move::start, producer}) < cycle && ready <= time_of({Move::start, position}))
      earliest = std::max(earliest, ready);
  }
  const auto later = std::ranges::lower_bound(
      issued_.positions, std::pair(lane_of(position), cycle), {},
      [&](std::uint32_t i) { return std::pair(lane_of(i), time_of({Move::start, i})); });
  if (later != issued_.positions.begin() && lane_of(later[-1]) == lane_of(position))
    earliest = std::max(earliest, time_of({Move::complete, later[-1]}));
  return earliest;
}

}  // namespace gfsim
