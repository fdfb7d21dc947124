// Pairs each TPOP with the TPUSH whose data it takes.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "traces/flow/range_tree.h"
#include "traces/record.h"

namespace gfsim::pto {

class Pushes {
 public:
  void add(const Fifo& fifo, Unit unit, WriteStamp stamp, WriteStamp expired) {
    std::deque<Push>& pushes = by_queue_[{fifo.id, fifo.direction}][unit];
    while (!pushes.empty() && pushes.front().stamp <= expired) pushes.pop_front();
    // A new launch counts from 0 again.
    while (!pushes.empty() && pushes.back().index >= fifo.index) pushes.pop_back();
    pushes.push_back({fifo.index, stamp});
  }

  // Both vector cores may push their half of one entry, so a pop can have two.
  template <class Visit>
  void for_each_push(const Fifo& pop, Visit visit) const {
    const auto queue = by_queue_.find({pop.id, pop.direction});
    if (queue == by_queue_.end()) return;
    for (const auto& [unit, pushes] : queue->second) {
      const auto push = std::ranges::lower_bound(pushes, pop.index, {}, &Push::index);
      if (push != pushes.end() && push->index == pop.index) visit(push->stamp);
    }
  }

 private:
  struct Push {
    std::uint64_t index;
    WriteStamp stamp;
  };
  std::map<std::pair<std::uint32_t, Direction>, std::map<Unit, std::deque<Push>>> by_queue_;
};

}  // namespace gfsim::pto
