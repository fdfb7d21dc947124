#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>

#include <algorithm>

#include "sim/freeze/freeze_steps.h"
#include "support/error.h"

namespace gfsim::freezing {
namespace {

struct Precedence {
  const QueueNode* queue = nullptr;
};
// An edge goes from a block to one that must run before it.
using Precedences =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Precedence>;
using PrecedenceEdge = Precedences::edge_descriptor;

// A topological sort that can name the loop that defeats it.
struct Sorter : boost::default_dfs_visitor {
  void tree_edge(PrecedenceEdge edge, const Precedences& precedences) const {
    (*reached_by)[boost::target(edge, precedences)] = edge;
  }

  void finish_vertex(std::size_t block, const Precedences& /*unused*/) const { order->push_back(block); }

  void back_edge(PrecedenceEdge edge, const Precedences& precedences) const {
    const std::size_t first = boost::target(edge, precedences);
    std::string loop = graph->blocks[first].path;
    for (;; edge = (*reached_by)[boost::source(edge, precedences)]) {
      const QueueNode& queue = *precedences[edge].queue;
      loop += " -(" + queue.name + (queue.shape.refill ? ", refill" : ", latency 0") + ")-> ";
      loop += graph->blocks[boost::source(edge, precedences)].path;
      if (boost::source(edge, precedences) == first) break;
    }
    throw Error("a same-epoch loop: " + loop + "; give one of these queues a latency of 1 and no refill");
  }

  const Graph* graph;
  std::vector<std::size_t>* order;
  std::vector<PrecedenceEdge>* reached_by;
};

}  // namespace

std::vector<std::size_t> schedule(const Graph& graph) {
  Precedences precedences(graph.blocks.size());
  for (const QueueNode& queue : graph.queues) {
    if (queue.shape.latency == 0) boost::add_edge(queue.consumer, queue.producer, {&queue}, precedences);
    if (queue.shape.refill) boost::add_edge(queue.producer, queue.consumer, {&queue}, precedences);
  }
  std::vector<std::size_t> order;
  std::vector<PrecedenceEdge> reached_by(graph.blocks.size());
  boost::depth_first_search(precedences, boost::visitor(Sorter{{}, &graph, &order, &reached_by}));
  return order;
}

}  // namespace gfsim::freezing
