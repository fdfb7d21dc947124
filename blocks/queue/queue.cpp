#include "blocks/queue/queue.h"

#include "blocks/queue/provider.h"

namespace gfsim {
namespace {

void check_queue(const BlockView& block) {
  const QueueShape& shape = block.graph.queues[block.queues("out").front()].shape;
  block.require(
      shape.depth == block.number("depth") && shape.latency == block.number("latency") &&
          shape.rate == block.number("rate"),
      "its output is the buffer; give both the same depth, latency and rate, and use no `via` on it");
}

}  // namespace

const BlockSpec& queue_spec() {
  static const BlockSpec spec{
      .kind = "queue",
      .provider = "Queue",
      .summary = "An explicit buffer with its own depth, latency and rate.",
      .timing = "Moves tokens into the buffer, which is its output queue, up to the lower rate.",
      .ports = {{.name = "in", .help = "The tokens"},
                {.name = "out", .direction = Direction::out, .carries = "in", .help = "The buffer"}},
      .params = {{.name = "depth",
                  .max = max_queue_depth,
                  .initial = 2,
                  .help = "Tokens held, those in flight included"},
                 {.name = "latency",
                  .min = 0,
                  .max = max_queue_latency,
                  .help = "Cycles from entering to the first chance of leaving"},
                 {.name = "rate", .max = max_queue_rate, .help = "Most tokens in, and out, in an epoch"}},
      .check = check_queue,
      .make_prebuilt = make_prebuilt<providers::Queue>};
  return spec;
}

}  // namespace gfsim
