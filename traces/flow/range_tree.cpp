#include "traces/flow/range_tree.h"

#include <algorithm>

#include "support/mix.h"

namespace gfsim::pto {

void RangeTree::insert(const RangeWrite& write) { root_ = insert_below(root_, write); }

void RangeTree::clear() {
  nodes_.clear();
  root_ = none;
}

WriteStamp RangeTree::youngest_containing(Range range, WriteStamp after) const {
  return youngest_below(root_, {0, range.first}, range.last, after);
}

WriteStamp RangeTree::youngest_at(std::uint64_t address, WriteStamp after) const {
  return youngest_below(root_, {address, address}, address, after);
}

void RangeTree::find_inside(Range range, WriteStamp after, std::vector<RangeWrite>& found) const {
  find_below(root_, range, after, found);
}

// Returns the subtree's new root. A node's heap priority is a hash of its index.
RangeTree::Index RangeTree::insert_below(Index at, const RangeWrite& write) {
  if (at == none) {
    nodes_.push_back({write, write.range.last, write.range.last, write.stamp});
    return static_cast<Index>(nodes_.size() - 1);
  }
  if (nodes_[at].write.range == write.range) {
    nodes_[at].write.stamp = nodes_[at].youngest = write.stamp;
    return at;
  }
  const int side = nodes_[at].write.range < write.range ? 1 : 0;
  const Index below = insert_below(nodes_[at].child[side], write);
  const bool rotate = mix(below) > mix(at);
  nodes_[at].child[side] = rotate ? nodes_[below].child[1 - side] : below;
  summarize(nodes_[at]);
  if (!rotate) return at;
  nodes_[below].child[1 - side] = at;
  summarize(nodes_[below]);
  return below;
}

void RangeTree::summarize(Node& node) {
  node.min_last = node.max_last = node.write.range.last;
  node.youngest = node.write.stamp;
  for (const Index child : node.child) {
    if (child == none) continue;
    node.min_last = std::min(node.min_last, nodes_[child].min_last);
    node.max_last = std::max(node.max_last, nodes_[child].max_last);
    node.youngest = std::max(node.youngest, nodes_[child].youngest);
  }
}

// The youngest write that begins within `starts` and extends to `reach`.
WriteStamp RangeTree::youngest_below(Index at, Range starts, std::uint64_t reach, WriteStamp best) const {
  if (at == none) return best;
  const Node& node = nodes_[at];
  if (node.youngest <= best || node.max_last < reach) return best;
  const Range range = node.write.range;
  if (range.first < starts.first) return youngest_below(node.child[1], starts, reach, best);
  if (range.first > starts.last) return youngest_below(node.child[0], starts, reach, best);
  if (range.last >= reach) best = std::max(best, node.write.stamp);
  // A find on the younger side usually rules out the other.
  const int younger = node.child[1] != none && nodes_[node.child[1]].youngest == node.youngest ? 1 : 0;
  best = youngest_below(node.child[younger], starts, reach, best);
  return youngest_below(node.child[1 - younger], starts, reach, best);
}

void RangeTree::find_below(Index at, Range range, WriteStamp after, std::vector<RangeWrite>& found) const {
  if (at == none) return;
  const Node& node = nodes_[at];
  if (node.youngest <= after || node.min_last > range.last) return;
  if (node.write.range.first >= range.first) find_below(node.child[0], range, after, found);
  if (node.write.stamp > after && range.contains(node.write.range)) found.push_back(node.write);
  if (node.write.range.first <= range.last) find_below(node.child[1], range, after, found);
}

}  // namespace gfsim::pto
