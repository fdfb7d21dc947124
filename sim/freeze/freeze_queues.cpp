#include <fmt/format.h>

#include "sim/freeze/freeze_steps.h"
#include "support/error.h"

namespace gfsim::freezing {
namespace {

constexpr std::size_t unconnected = ~std::size_t{0};

[[noreturn]] void refuse_queue(const QueueNode& queue, const std::string& mend) {
  throw Error(fmt::format("queue {}: {}", queue.name, mend));
}

void check_shape(const QueueNode& queue) {
  const auto within = [&](std::string_view name, std::uint64_t value, std::uint64_t min, std::uint64_t max) {
    if (value < min || value > max) {
      refuse_queue(queue, fmt::format("its {} is {}; make it {} to {}", name, value, min, max));
    }
  };
  const QueueShape& shape = queue.shape;
  within("latency", shape.latency, 0, max_queue_latency);
  within("rate", shape.rate, 1, max_queue_rate);
  if (shape.depth > max_queue_depth && shape.depth == shape.sustaining_depth()) {
    refuse_queue(queue, fmt::format("its rate and latency need a depth of {}; give it a depth of up to {}",
                                    shape.depth, max_queue_depth));
  }
  within("depth", shape.depth, 1, max_queue_depth);
  within("clock period", queue.period, 1, max_clock_period);
  if (shape.rate > shape.depth) {
    refuse_queue(
        queue,
        fmt::format("its rate of {0} is above its depth of {1}; raise the depth to {0} or lower the rate",
                    shape.rate, shape.depth));
  }
  if (shape.refill && shape.latency == 0) {
    refuse_queue(queue, "refill needs a latency of 1 or more; raise the latency or drop refill");
  }
}

void attach(const Graph& graph, std::size_t block_index, const PortSpec& port, QueueNode& queue) {
  const BlockNode& block = graph.blocks[block_index];
  if (queue.period != block.period && !block.spec->spans_clocks && port.direction != Direction::watch) {
    refuse_queue(queue,
                 fmt::format("its clock has period {}, but that of {} has period {}; put a cdc between them",
                             queue.period, block.path, block.period));
  }
  if (port.direction == Direction::watch) return;
  const bool input = port.direction == Direction::in;
  std::size_t& end = input ? queue.consumer : queue.producer;
  if (end != unconnected) {
    refuse_queue(queue, fmt::format("it is {} twice, by {} and by {}; {}", input ? "consumed" : "fed",
                                    graph.blocks[end].path, block.path,
                                    input ? "copy it with a fork" : "combine the two with a merge"));
  }
  end = block_index;
  queue.may_rest = queue.may_rest || port.may_rest;
}

}  // namespace

void connect_queues(Graph& graph) {
  for (QueueNode& queue : graph.queues) {
    check_shape(queue);
    queue.producer = queue.consumer = unconnected;
    queue.may_rest = false;
  }
  for (std::size_t b = 0; b < graph.blocks.size(); ++b) {
    for (const PortSpec& port : graph.blocks[b].spec->ports) {
      for (const std::size_t q : graph.blocks[b].ports[std::string(port.name)])
        attach(graph, b, port, graph.queues[q]);
    }
  }
  for (const QueueNode& queue : graph.queues) {
    if (queue.producer == unconnected)
      refuse_queue(queue, "nothing feeds it; connect it to a block's output");
    if (queue.consumer == unconnected) {
      refuse_queue(queue, fmt::format("nothing consumes what {} puts on it; pass it to a block, or to a sink",
                                      graph.blocks[queue.producer].path));
    }
  }
}

}  // namespace gfsim::freezing
