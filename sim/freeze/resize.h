// Changing the sizes of a graph that has no topology function behind it.
#pragma once

#include <optional>

#include "sim/graph.h"

namespace gfsim {

// Something that `resized` can change: a constant; a block's number or policy, as `<path>.<parameter>` and
// under its config key; or a queue's `<name>.depth`, `.latency` or `.rate`.
struct GraphKey {
  std::string name;
  Word value = 0;  // a policy's is its position among the choices
  Range range = {};
  std::vector<std::string> choices = {};
  std::string help = {};
  bool is_constant = false;  // changing it needs no new build
};

// By name. What follows from another size is left out.
std::vector<GraphKey> keys_of(const Graph& graph);

// The graph with other values for some keys, and with whatever follows from them: the width of a ticket, say.
// An unknown key is an Error, and so is a graph that does not freeze.
FrozenGraph resized(const Graph& graph, const ByName<Word>& changes);

// Freezes a graph in which sizes may have been edited by hand.
FrozenGraph freeze_edited(Graph draft);

// One block, while sizes settle. A BlockSpec's `follow` is called on it until nothing changes any more.
class Follower : public BlockView {
 public:
  Follower(Graph& graph, const Graph& before, std::size_t block);

  bool payloads_changed() const;
  // The nearest block of a kind that the tokens of a port group come through.
  std::optional<Follower> upstream(std::string_view group, const BlockSpec& kind) const;

  void set(std::string_view param, ParamValue value);
  void set_shape(std::string_view group, const QueueShape& shape);
  // A group whose rate was the size `before` takes the size `after` as its rate.
  void follow_rate(std::string_view group, std::uint64_t before, std::uint64_t after);
  // Resizes a field in a group's queues, and wherever else their tokens carry it.
  void resize(std::string_view group, const std::string& field, std::uint64_t width, std::uint64_t count);
  // Replaces the payload of a group's queues, and wherever else their tokens go unchanged.
  void replace(std::string_view group, const Layout& payload);

  const BlockView was;  // the same block before the changes

 private:
  template <class Change>
  void spread(std::string_view group, const Change& change);

  Graph& draft_;
  std::size_t block_;
};

}  // namespace gfsim
