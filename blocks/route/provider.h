#pragma once

#include "sim/ports.h"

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
    if (stalled_ != nullptr) catch_up(now);
    for (std::size_t n = width(); n > 0; --n) {
      if (!in_->can_pop(now)) return;
      const Word choice = by_.get(in_->front());
      if (choice >= group_count_) refuse(now, "a token for an output that does not exist", choice);
      Group& group = groups_[choice];
      const std::size_t lane = std::exchange(group.pointer, group.after(group.pointer));
      if (!out_[lane].can_push(now) || !within_rate(now, lane)) return stall(now, group);
      out_[lane].push(now, in_->pop(now));
    }
    now.again(in_->has_more_than(width(), now));
  }

 private:
  struct Group {
    std::size_t after(std::size_t lane) const { return lane + 1 == end ? first : lane + 1; }
    std::size_t first, end, pointer;
  };
  struct Pushes {
    Time epoch = never;
    std::size_t count = 0;
  };

  std::size_t width() const { return std::min<std::size_t>(width_, in_.rate); }

  bool within_rate(Time now, std::size_t lane) {
    if (width() <= out_.rate) return true;
    Pushes& pushes = pushes_[lane];
    pushes.count = std::exchange(pushes.epoch, now) == now ? pushes.count + 1 : 1;
    return pushes.count <= out_.rate;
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
  Ports<B, "out"> out_{site};
  Number<B, "width"> width_{site};
  Number<B, "groups", ".count"> group_count_{site};
  Bits<B, "by"> by_{site};

  PerElement<B, "groups", Group> groups_{site};
  PerElement<B, "out", Pushes> pushes_{site};
  Group* stalled_ = nullptr;
  Time stalled_at_ = 0;
};

}  // namespace gfsim::providers
