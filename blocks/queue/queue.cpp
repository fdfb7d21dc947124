#include "blocks/queue/queue.h"

#include "blocks/queue/provider.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

void check_queue(const BlockView& block) {
  const QueueShape& shape = block.graph.queues[block.queues("out").front()].shape;
  block.require(
      shape.depth == block.number("depth") && shape.latency == block.number("latency") &&
          shape.rate == block.number("rate"),
      "its output is the buffer; give both the same depth, latency and rate, and use no `via` on it");
}

void set_params(auto& block, const QueueShape& shape) {
  block.set("depth", shape.depth);
  block.set("latency", shape.latency);
  block.set("rate", shape.rate);
}

void build_queue(BlockBuilder& block) {
  const auto given = [&](std::string_view param) {
    return block.given(param) ? std::optional(block.number(param)) : std::nullopt;
  };
  const Wire out = block.output("out", block.first().layout(), block.first().shape().rate);
  out.change_shape({given("depth"), given("latency"), given("rate")});
  set_params(block, out.shape());
}

// The parameters and the buffer are two names for one shape, and either may have been changed.
void follow_queue(Follower& block) {
  const auto changed = [&](std::string_view param) {
    return block.number(param) != block.was.number(param) ? std::optional(block.number(param)) : std::nullopt;
  };
  const std::size_t out = block.queues("out").front();
  const QueueShape shape = ShapeChange{changed("depth"), changed("latency"), changed("rate")}.applied_to(
      block.graph.queues[out].shape);
  if (shape == block.was.graph.queues[out].shape) return;
  block.set_shape("out", shape);
  set_params(block, shape);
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
      .make_prebuilt = make_usual_or_prebuilt<providers::Queue>,
      .build = build_queue,
      .follow = follow_queue};
  return spec;
}

}  // namespace gfsim
