// The frozen graph: everything, and only, what was decided at elaboration.
#pragma once

#include <map>
#include <string>
#include <variant>

#include "sim/description.h"
#include "sim/payload/expression.h"
#include "sim/payload/layout.h"
#include "sim/queue_shape.h"
#include "sim/spec.h"

namespace gfsim {

inline constexpr std::size_t max_graph_blocks = 1U << 14;
inline constexpr Time max_clock_period = 1U << 16;

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

// Paths and names are identifiers joined by dots, so they are safe in generated code.
struct QueueNode {
  std::string name;
  std::size_t layout = 0;
  QueueShape shape;
  Time period = 1;
  // Set by freezing:
  std::size_t producer = 0, consumer = 0;
  bool may_rest = false;
};

// A number; a policy or a field's name; a list; or an expression.
using ParamValue = std::variant<std::uint64_t, std::string, std::vector<std::uint64_t>, Expression>;

struct BlockNode {
  std::string path;
  const BlockSpec* spec = nullptr;
  Time period = 1;
  ByName<std::vector<std::size_t>> ports;  // the queues of each group
  ByName<ParamValue> params;               // constants are in the graph instead, as <path>.<name>
  ByName<std::string> config_keys;         // the user's name for a parameter, for messages
  // Set by freezing. Every structural number, by the name under which providers ask for it:
  //   <param>, with a policy as its position among the choices; <list or expression>.count;
  //   <field>.offset, .width, .count, .stride; <group>.count, .banks (of 64 ports), and
  //   .rate, .bits, .words (of the largest).
  ByName<std::uint64_t> binding;
  std::size_t first_gauge = 0;
};

struct GaugeNode {
  std::string name;  // <block path>.<gauge>, followed by the port's number if there is one for each
  std::size_t block = 0;
  const GaugeSpec* spec = nullptr;
  std::uint64_t capacity = 1;
};

struct Graph {
  std::string name;
  std::vector<Layout> layouts;
  std::vector<QueueNode> queues;  // once frozen, by name
  std::vector<BlockNode> blocks;  // once frozen, in the order in which they run within an epoch
  ByName<Word> constants;
  ConstantRanges ranges;          // of the constants that were declared with one
  std::vector<GaugeNode> gauges;  // set by freezing
  Description description;

  const Layout& layout_of(std::size_t queue) const { return layouts[queues[queue].layout]; }
  // An unknown name is an Error.
  std::size_t find_queue(std::string_view queue_name) const;
  std::size_t find_block(std::string_view path) const;
  std::vector<std::size_t> blocks_with(Role role) const;
  std::vector<Word> constant_values() const;
};

using FrozenGraph = std::shared_ptr<const Graph>;

// Checks a draft, from the builder or from a file, and puts it in canonical order. A fault is an Error.
FrozenGraph freeze(Graph draft);

// One block of a graph, by the names in its BlockSpec.
class BlockView {
 public:
  BlockView(const Graph& graph, const BlockNode& node) : graph(graph), node(node) {}

  std::uint64_t number(std::string_view name) const;  // from the binding
  Word constant(std::string_view param) const;
  Field field(std::string_view param) const;
  const std::string& text(std::string_view param) const;  // a policy, or the name of a field
  const std::vector<std::uint64_t>& list(std::string_view param) const;
  const Expression& expression(std::string_view param) const;
  const std::vector<std::size_t>& queues(std::string_view group) const;
  const Layout& layout(std::string_view group, std::size_t port = 0) const;
  std::size_t count_of(const GaugeSpec& gauge) const;
  // What the user calls the parameter.
  std::string key_of(std::string_view param) const;
  // An Error that names the block, unless `holds`. `mend` says what is wrong and what to do.
  void require(bool holds, std::string_view mend) const;
  [[noreturn]] void refuse(std::string_view mend) const;

  const Graph& graph;
  const BlockNode& node;
};

}  // namespace gfsim
