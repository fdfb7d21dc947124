#pragma once

#include <utility>

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Route final : public Block {
 public:
  explicit Route(const Site& site) : Block(site) {
    std::size_t group = 0, first = 0;
    for (const std::uint64_t size : site.list("groups")) {
      groups_[group++] = {first, first + size, first};
      first += size;
    }
  }

  void work(Turn& now) {
    if (done_.connected)
      consume_tokens(done_.reader(now), tokens, [&](const Token* token) { unload(now, token); });
    if (policy_ == rotating && stalled_ != nullptr) catch_up(now);
    for (auto in = in_.reader(now, width_); in.ready();) {
      const Word choice = by_.get(in.front());
      if (choice >= group_count_) refuse(now, "a token for an output that does not exist", choice);
      Group& group = groups_[choice];
      const std::size_t lane = policy_ == rotating ? try_next(now, group) : choose(now, group);
      if (lane == no_lane) return;
      group.pointer = group.after(lane);
      if (done_.connected) load(in.front(), lane);
      can_pass_rate() ? out_.push(now, lane, in.pop()) : out_[lane].push(now, in.pop());
    }
  }

 private:
  enum Policy : std::uint8_t { round_robin, least_loaded, rotating };
  static constexpr std::size_t no_lane = ~std::size_t{0};

  struct Group {
    std::size_t after(std::size_t lane) const { return lane + 1 == end ? first : lane + 1; }
    std::size_t first, end, pointer;
  };

  bool can_pass_rate() const { return std::min<std::size_t>(width_, in_.rate) > out_.rate; }
  bool has_room(Turn& now, std::size_t lane) {
    return can_pass_rate() ? out_.ready(now, lane) : out_[lane].can_push(now);
  }

  // The first output from the pointer on that has room and, if that counts, the least load.
  std::size_t choose(Turn& now, const Group& group) {
    std::size_t best = no_lane, least = 0, lane = group.pointer;
    do {
      if (!has_room(now, lane)) continue;
      if (policy_ == round_robin) return lane;
      const std::size_t load = done_.connected ? loads_[lane] : out_[lane].held(now);
      if (best == no_lane || load < least) best = lane, least = load;
    } while ((lane = group.after(lane)) != group.pointer);
    return best;
  }

  void load(const Token* token, std::size_t lane) {
    lane_of_id_[id_.get(token)] = static_cast<std::uint16_t>(lane);
    ++loads_[lane];
  }

  void unload(Time now, const Token* token) {
    std::size_t& load = loads_[lane_of_id_[id_.get(token)]];
    if (load == 0) refuse(now, "a token on `done` whose id is not out", id_.get(token));
    --load;
  }

  std::size_t try_next(Turn& now, Group& group) {
    if (has_room(now, group.pointer)) return group.pointer;
    group.pointer = group.after(group.pointer);
    stall(now, group);
    return no_lane;
  }

  // Sleeps until the turning pointer names a lane that has room. Any lane before that one wakes it sooner.
  void stall(Turn& now, Group& group) {
    const std::size_t size = group.end - group.first;
    if (size > 1) stalled_ = &group;
    stalled_at_ = now;
    for (std::size_t turns = 1, lane = group.pointer; turns <= size; ++turns, lane = group.after(lane)) {
      if (out_[lane].can_push(now)) return wake_at(now, now + ticks(turns));
    }
  }

  // The pointer turned once in each cycle that was slept through.
  void catch_up(Time now) {
    Group& group = *std::exchange(stalled_, nullptr);
    const std::uint64_t turns = (now - stalled_at_) / period() - 1;
    group.pointer = group.first + (group.pointer - group.first + turns) % (group.end - group.first);
  }

  Port<B, "in"> in_{site};
  Port<B, "done"> done_{site};
  SwitchedOutputs<B, "out"> out_{site};
  Number<B, "policy"> policy_{site};
  Number<B, "width"> width_{site};
  Number<B, "groups", ".count"> group_count_{site};
  Bits<B, "by"> by_{site};
  Bits<B, "id"> id_{site};

  PerElement<B, "groups", Group> groups_{site};
  PerElement<B, "out", std::size_t> loads_{site};
  Zeroed<std::uint16_t> lane_of_id_{id_.mask() + 1};
  Group* stalled_ = nullptr;
  Time stalled_at_ = 0;
};

}  // namespace gfsim::providers
