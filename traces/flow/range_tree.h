// Written address ranges, searchable by nesting and by age.
#pragma once

#include <cstdint>
#include <vector>

namespace gfsim::pto {

struct Range {
  std::uint64_t first = 0, last = 0;  // inclusive, so that a range can end at the top of memory

  bool contains(const Range& other) const { return first <= other.first && other.last <= last; }
  auto operator<=>(const Range&) const = default;
};

// Younger writes have larger stamps; 0 is no write.
using WriteStamp = std::uint64_t;

struct RangeWrite {
  Range range;
  WriteStamp stamp = 0;
};

// A treap in order of address, whose nodes know the extremes of their subtrees. It keeps the youngest
// write of each distinct range. Searches see only writes younger than `after`.
class RangeTree {
 public:
  void insert(const RangeWrite& write);  // younger than all before it
  void clear();
  std::size_t size() const { return nodes_.size(); }

  // These give `after` if there is none.
  WriteStamp youngest_containing(Range range, WriteStamp after) const;
  WriteStamp youngest_at(std::uint64_t address, WriteStamp after) const;
  void find_inside(Range range, WriteStamp after, std::vector<RangeWrite>& found) const;

 private:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};
  struct Node {
    RangeWrite write;
    std::uint64_t min_last = 0, max_last = 0;
    WriteStamp youngest = 0;
    Index child[2] = {none, none};
  };

  Index insert_below(Index at, const RangeWrite& write);
  void summarize(Node& node);
  WriteStamp youngest_below(Index at, Range starts, std::uint64_t reach, WriteStamp best) const;
  void find_below(Index at, Range range, WriteStamp after, std::vector<RangeWrite>& found) const;

  std::vector<Node> nodes_;
  Index root_ = none;
};

}  // namespace gfsim::pto
