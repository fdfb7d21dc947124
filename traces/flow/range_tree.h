// Written address ranges, searchable by overlap and by age.
#pragma once

#include <cstdint>
#include <vector>

#include "traces/flow/region.h"

namespace gfsim::pto {

// Younger writes have larger stamps; 0 is no write.
using WriteStamp = std::uint64_t;

struct Write {
  Region region;
  WriteStamp stamp = 0;
};

// A treap in order of address, whose nodes know the extremes of their subtrees. It keeps the youngest
// write of each distinct region. Searches see only writes younger than `after`.
class RangeTree {
 public:
  void insert(const Write& write);  // younger than all before it
  void clear();
  std::size_t size() const { return nodes_.size(); }

  // These give `after` if there is none.
  WriteStamp youngest_containing(Range range, WriteStamp after) const;  // of the writes without gaps
  WriteStamp youngest_at(std::uint64_t address, WriteStamp after) const;
  // Appends them in no particular order.
  void find_overlapping(Range range, WriteStamp after, std::vector<Write>& found) const;

 private:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};
  struct Node {
    Write write;
    std::uint64_t max_last = 0;
    WriteStamp youngest = 0;
    Index child[2] = {none, none};
  };

  Index insert_below(Index at, const Write& write);
  void summarize(Node& node);
  struct Wanted {
    Range starts;
    std::uint64_t reach;  // it ends here or later
    bool without_gaps;
  };
  WriteStamp youngest_below(Index at, const Wanted& wanted, WriteStamp best) const;
  void find_below(Index at, Range range, WriteStamp after, std::vector<Write>& found) const;

  std::vector<Node> nodes_;
  Index root_ = none;
};

}  // namespace gfsim::pto
