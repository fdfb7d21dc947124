#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>

#include "traces/record.h"

namespace gfsim::pto {

// Where the records of a canonical document lie, by their rising ids. Evenly spaced ids of one block take one
// entry; only a document with no such order has its oldest records forgotten.
class IdHistory {
 public:
  struct Place {
    std::uint32_t block;
    std::uint64_t position;  // within the block
  };

  void add(std::uint64_t id, Place place) {
    if (!runs_.empty() && runs_.back().start.block == place.block) {
      Run& run = runs_.back();
      if (run.first == run.last) run.step = id - run.last;
      if (id - run.last == run.step) {
        run.last = id;
        return;
      }
    }
    runs_.push_back({id, id, 1, place});
    if (runs_.size() <= max_dependency_reach) return;
    forgotten_below_ = runs_.front().last + 1;
    runs_.pop_front();
  }

  std::optional<Place> find(std::uint64_t id) const {
    const auto run = std::ranges::lower_bound(runs_, id, {}, &Run::last);
    if (run == runs_.end() || id < run->first || (id - run->first) % run->step != 0) return std::nullopt;
    return Place{run->start.block, run->start.position + (id - run->first) / run->step};
  }

  bool forgotten(std::uint64_t id) const { return id < forgotten_below_; }
  std::optional<std::uint64_t> latest() const {
    return runs_.empty() ? std::nullopt : std::optional(runs_.back().last);
  }

 private:
  struct Run {
    std::uint64_t first, last, step;
    Place start;
  };
  std::deque<Run> runs_;
  std::uint64_t forgotten_below_ = 0;
};

}  // namespace gfsim::pto
