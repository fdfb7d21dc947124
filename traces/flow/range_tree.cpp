#include "traces/flow/range_tree.h"

#include <algorithm>

#include "support/mix.h"

namespace gfsim::pto {

void RangeTree::insert(const Write& write) { root_ = insert_below(root_, write); }

void RangeTree::clear() {
  nodes_.clear();
  root_ = none;
}

WriteStamp RangeTree::youngest_containing(Range range, WriteStamp after) const {
  return youngest_below(root_, {{0, range.first}, range.last, true}, after);
}

WriteStamp RangeTree::youngest_at(std::uint64_t address, WriteStamp after) const {
  return youngest_below(root_, {{address, address}, address, false}, after);
}

void RangeTree::find_overlapping(Range range, WriteStamp after, std::vector<Write>& found) const {
  find_below(root_, range, after, found);
}

// Returns the subtree's new root. A node's heap priority is a hash of its index.
RangeTree::Index RangeTree::insert_below(Index at, const Write& write) {
  if (at == none) {
    nodes_.push_back({write, write.region.range.last, write.stamp});
    return static_cast<Index>(nodes_.size() - 1);
  }
  if (nodes_[at].write.region == write.region) {
    nodes_[at].write.stamp = nodes_[at].youngest = write.stamp;
    return at;
  }
  const int side = nodes_[at].write.region < write.region ? 1 : 0;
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
  node.max_last = node.write.region.range.last;
  node.youngest = node.write.stamp;
  for (const Index child : node.child) {
    if (child == none) continue;
    node.max_last = std::max(node.max_last, nodes_[child].max_last);
    node.youngest = std::max(node.youngest, nodes_[child].youngest);
  }
}

WriteStamp RangeTree::youngest_below(Index at, const Wanted& wanted, WriteStamp best) const {
  if (at == none) return best;
  const Node& node = nodes_[at];
  if (node.youngest <= best || node.max_last < wanted.reach) return best;
  const Region& region = node.write.region;
  if (region.range.first < wanted.starts.first) return youngest_below(node.child[1], wanted, best);
  if (region.range.first > wanted.starts.last) return youngest_below(node.child[0], wanted, best);
  if (region.range.last >= wanted.reach && !(wanted.without_gaps && region.has_gaps()))
    best = std::max(best, node.write.stamp);
  // A find on the younger side usually rules out the other.
  const int younger = node.child[1] != none && nodes_[node.child[1]].youngest == node.youngest ? 1 : 0;
  best = youngest_below(node.child[younger], wanted, best);
  return youngest_below(node.child[1 - younger], wanted, best);
}

void RangeTree::find_below(Index at, Range range, WriteStamp after, std::vector<Write>& found) const {
  if (at == none) return;
  const Node& node = nodes_[at];
  if (node.youngest <= after || node.max_last < range.first) return;
  find_below(node.child[0], range, after, found);
  if (node.write.stamp > after && range.overlaps(node.write.region.range)) found.push_back(node.write);
  if (node.write.region.range.first <= range.last) find_below(node.child[1], range, after, found);
}

}  // namespace gfsim::pto
