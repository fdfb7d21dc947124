#include "traces/feed/chip/ordering.h"

#include <deque>
#include <utility>

#include "support/threads/cancellation.h"

namespace gfsim::pto::chip {
namespace {

constexpr std::size_t races_kept = 8;

// The latest uses of one memory's bytes. A use is forgotten once a later one stands for it.
class UseList {
 public:
  struct Use {
    Region region;
    std::uint32_t clock, count, position;  // it was the `count`th action of the pipe that `clock` numbers
    bool writes;
  };

  // Calls `conflict` with each earlier use that conflicts with this one and is not known to come before it.
  void add(const Use& use, const Footprints& footprints, auto&& comes_before, auto&& conflict) {
    std::erase_if(uses_, [&](const Use& earlier) {
      if (!earlier.region.range.overlaps(use.region.range)) return false;
      bool ordered = comes_before(earlier);
      if (!ordered && (earlier.writes || use.writes) && footprints.meet(earlier.region, use.region)) {
        conflict(earlier);
        ordered = true;
      }
      return ordered && (use.writes || !earlier.writes) && use.region.plainly_covers(earlier.region);
    });
    if (uses_.size() == most_kept) uses_.erase(uses_.begin());
    uses_.push_back(use);
  }

 private:
  static constexpr std::size_t most_kept = 2048;
  std::vector<Use> uses_;
};

std::uint32_t clock_of(std::size_t unit, Pipe pipe) {
  return static_cast<std::uint32_t>(unit * pipe_count + static_cast<std::size_t>(pipe));
}

// Runs a block with no time, in any order that its flags and signals allow, and keeps a vector clock for each
// pipe: how many actions of every pipe are certainly complete.
class UntimedRun {
 public:
  UntimedRun(Program& program, const Block& block, const Footprints& footprints)
      : program_(program), block_(block), footprints_(footprints) {
    for (UnitState& unit : units_) unit.posts.resize(program.channels.size());
    for (bool moved = true; moved;) {
      moved = false;
      for (std::size_t unit = 0; unit < unit_count; ++unit) moved = advance(unit) || moved;
    }
  }

  // Of the waits that are stuck, the first for which too few sets exist; else the first.
  std::optional<std::uint32_t> endless_wait() const {
    std::optional<std::pair<bool, std::uint32_t>> best;
    const auto consider = [&](std::size_t unit, const Action& action, std::uint32_t position) {
      if (action.role != Role::wait_flag && action.role != Role::wait_signal) return;
      const std::pair candidate(has_enough_posts(unit, action), position);
      if (!best || candidate < *best) best = candidate;
    };
    for (std::size_t unit = 0; unit < unit_count; ++unit) {
      const UnitState& state = units_[unit];
      for (const auto& queue : state.queues)
        if (!queue.empty()) consider(unit, queue.front().action, queue.front().position);
      if (state.position < block_.steps.size())
        consider(unit, form_at(state.position).actions[state.action], state.position);
    }
    return best ? std::optional(best->second) : std::nullopt;
  }

  std::uint64_t racing_records = 0;

 private:
  using Clock = std::array<std::uint32_t, unit_count * pipe_count>;
  struct Queued {
    Action action;
    std::uint32_t position;
    Clock dispatch;
  };
  struct Posts {
    std::deque<Clock> clocks;           // the last is that of the `sent`th
    std::uint32_t sent = 0, taken = 0;  // `taken` counts this unit's own waits
  };
  struct UnitState {
    std::uint32_t position = 0, action = 0;
    std::array<Clock, pipe_count> pipes{};              // that of S is also the dispatcher's
    std::array<std::deque<Queued>, pipe_count> queues;  // behind a wait whose flag is not set yet
    std::size_t queued = 0;
    std::vector<Posts> posts;
    std::array<UseList, memory_count> memories;
  };
  static constexpr auto scalar = static_cast<std::size_t>(Pipe::s);

  const Form& form_at(std::uint32_t position) const { return program_.forms[block_.steps[position].form]; }

  static void join(Clock& clock, const Clock& other) {
    for (std::size_t i = 0; i < clock.size(); ++i) clock[i] = std::max(clock[i], other[i]);
  }

  unsigned senders(std::size_t unit, const Action& wait) const {
    const Channel& channel = program_.channels[wait.channel];
    return wait.role == Role::wait_flag || channel.scope == Scope::chip ? 1U << unit
                                                                        : block_.peers(unit, channel);
  }

  bool has_enough_posts(std::size_t unit, const Action& wait) const {
    std::array<std::uint64_t, unit_count> posts{};
    std::uint64_t waits = 0;
    for (const Step& step : block_.steps) {
      for (const Action& action : program_.forms[step.form].actions) {
        if (action.channel != wait.channel) continue;
        if (action.role == Role::set_flag || action.role == Role::signal) ++posts[step.unit];
        if (action.role == wait.role && step.unit == unit) ++waits;
      }
    }
    const unsigned from = senders(unit, wait);
    for (std::size_t sender = 0; sender < unit_count; ++sender)
      if ((from >> sender & 1) != 0 && posts[sender] < waits) return false;
    return from != 0;
  }

  bool advance(std::size_t unit) {
    UnitState& state = units_[unit];
    bool moved = false;
    for (; state.position < block_.steps.size(); ++state.position, state.action = 0) {
      if (block_.steps[state.position].unit != unit) continue;
      const std::vector<Action>& actions = form_at(state.position).actions;
      for (; state.action < actions.size(); ++state.action, moved = true)
        if (!dispatch(unit, actions[state.action])) return moved;
    }
    return moved;
  }

  bool dispatch(std::size_t unit, const Action& action) {
    UnitState& state = units_[unit];
    Clock& dispatcher = state.pipes[scalar];
    if (action.role == Role::fence) {
      if (state.queued != 0) return false;
      for (const Clock& pipe : state.pipes) join(dispatcher, pipe);
      return true;
    }
    auto& queue = state.queues[static_cast<std::size_t>(action.pipe)];
    if (queue.empty() && execute(unit, action, state.position, dispatcher)) {
      drain_queues(unit);
      return true;
    }
    if (action.pipe == Pipe::s) return false;
    queue.push_back({action, state.position, dispatcher});
    ++state.queued;
    return true;
  }

  void drain_queues(std::size_t unit) {
    UnitState& state = units_[unit];
    for (std::size_t before = 0; state.queued != 0 && std::exchange(before, state.queued) != state.queued;) {
      for (auto& queue : state.queues) {
        for (; !queue.empty() &&
               execute(unit, queue.front().action, queue.front().position, queue.front().dispatch);
             --state.queued)
          queue.pop_front();
      }
    }
  }

  bool execute(std::size_t unit, const Action& action, std::uint32_t position, const Clock& dispatch) {
    UnitState& state = units_[unit];
    Clock& clock = state.pipes[static_cast<std::size_t>(action.pipe)];
    if ((action.role == Role::wait_flag || action.role == Role::wait_signal) && !take(unit, action, clock))
      return false;
    join(clock, dispatch);
    const std::uint32_t own = clock_of(unit, action.pipe);
    ++clock[own];
    if (action.role == Role::set_flag || action.role == Role::signal) {
      state.posts[action.channel].clocks.push_back(clock);
      ++state.posts[action.channel].sent;
    }
    if ((action.role == Role::work || action.role == Role::transfer) && block_.has_flags(unit))
      look_for_races(state, clock, own, position);
    return true;
  }

  bool take(std::size_t unit, const Action& wait, Clock& clock) {
    const unsigned from = senders(unit, wait);
    std::uint32_t& taken = units_[unit].posts[wait.channel].taken;
    // Other blocks send those of the whole chip too, so only a timed run can tell that they never come.
    bool arrived = from != 0;
    for (std::size_t sender = 0; sender < unit_count; ++sender)
      arrived = arrived && ((from >> sender & 1) == 0 || units_[sender].posts[wait.channel].sent > taken);
    if (!arrived) return program_.channels[wait.channel].scope == Scope::chip;
    for (std::size_t sender = 0; sender < unit_count; ++sender) {
      if ((from >> sender & 1) == 0) continue;
      Posts& posts = units_[sender].posts[wait.channel];
      join(clock, posts.clocks[posts.clocks.size() - (posts.sent - taken)]);
      if (wait.role == Role::wait_flag) posts.clocks.pop_front();
    }
    ++taken;
    return true;
  }

  void look_for_races(UnitState& state, const Clock& clock, std::uint32_t own, std::uint32_t position) {
    bool races = false;
    for (const Touch& touch : form_at(position).touches) {
      if (touch.memory == Memory::global) continue;
      state.memories[static_cast<std::size_t>(touch.memory)].add(
          {touch.region, own, clock[own], position, touch.writes}, footprints_,
          [&](const UseList::Use& earlier) { return clock[earlier.clock] >= earlier.count; },
          [&](const UseList::Use& earlier) {
            races = true;
            keep({block_.index, block_.steps[std::min(earlier.position, position)],
                  block_.steps[std::max(earlier.position, position)], touch.memory});
          });
    }
    racing_records += races ? 1 : 0;
  }

  void keep(const Race& race) {
    const auto is_alike = [&](const Race& other) {
      return (other.first.line == race.first.line && other.second.line == race.second.line) ||
             (other.first.form == race.first.form && other.second.form == race.second.form);
    };
    if (program_.races.size() < races_kept && std::ranges::none_of(program_.races, is_alike))
      program_.races.push_back(race);
  }

  Program& program_;
  const Block& block_;
  const Footprints& footprints_;
  std::array<UnitState, unit_count> units_;
};

// A plain trace is one thread, even where the chip gives its records to two units. So what they share in
// global memory, or behind host pointers, is used in the trace's order.
void find_crossings(const Program& program, Block& block, const Footprints& footprints) {
  std::array<std::uint32_t, unit_count * pipe_count> counts{};
  UseList global, host;
  for (std::uint32_t position = 0; position < block.steps.size(); ++position) {
    const Step& step = block.steps[position];
    const Form& form = program.forms[step.form];
    const std::uint32_t own = clock_of(step.unit, form.actions[0].pipe);
    ++counts[own];
    decltype(counts) awaited{};
    for (Touch touch : form.touches) {
      if (touch.memory != Memory::global && touch.memory != Memory::host) continue;
      Range& range = touch.region.range;
      if (touch.memory == Memory::global) range = {step.address, step.address + range.last};
      (touch.memory == Memory::global ? global : host)
          .add(
              {touch.region, own, counts[own], position, touch.writes}, footprints,
              [&](const UseList::Use& earlier) { return earlier.clock == own; },
              [&](const UseList::Use& earlier) {
                awaited[earlier.clock] = std::max(awaited[earlier.clock], earlier.count);
              });
    }
    for (std::size_t clock = 0; clock < awaited.size(); ++clock) {
      if (awaited[clock] == 0) continue;
      block.crossings.push_back({position, awaited[clock], static_cast<std::uint8_t>(clock / pipe_count),
                                 static_cast<Pipe>(clock % pipe_count)});
    }
  }
}

// Returns whether its records say who runs them, or signal to each other.
bool survey(const Program& program, Block& block) {
  bool knows_units = false;
  std::map<std::uint16_t, unsigned> chip_users;
  for (const Step& step : block.steps) {
    const Form& form = program.forms[step.form];
    knows_units = knows_units || form.states_unit;
    for (const Action& action : form.actions) {
      if (action.role == Role::set_flag || action.role == Role::wait_flag)
        block.flagged_units |= 1U << step.unit;
      if (action.role != Role::signal && action.role != Role::wait_signal) continue;
      knows_units = true;
      if (program.channels[action.channel].scope != Scope::chip) continue;
      ChipSignal& signal = block.chip_signals[action.channel];
      signal.sent += action.role == Role::signal ? 1 : 0;
      signal.units = static_cast<std::uint64_t>(std::popcount(chip_users[action.channel] |= 1U << step.unit));
    }
  }
  return knows_units;
}

bool differ_only_in_addresses(const Block& a, const Block& b) {
  return std::ranges::equal(
      a.steps, b.steps, [](const Step& x, const Step& y) { return x.form == y.form && x.unit == y.unit; });
}

}  // namespace

void work_out_order(Program& program, const Footprints& footprints) {
  const Block* previous = nullptr;
  std::uint64_t racing_records = 0;
  for (Block& block : program.blocks) {
    throw_if_cancelled();
    if (!survey(program, block) && std::popcount(block.units) > 1) find_crossings(program, block, footprints);
    if (program.channels.empty()) continue;
    if (previous != nullptr && differ_only_in_addresses(*previous, block)) {
      block.endless_wait = previous->endless_wait;
    } else {
      const UntimedRun run(program, block, footprints);
      block.endless_wait = run.endless_wait();
      racing_records = run.racing_records;
    }
    program.racing_records += racing_records;
    previous = &block;
  }
}

}  // namespace gfsim::pto::chip
