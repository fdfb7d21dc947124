#include "blocks/engine/engine.h"

#include "blocks/engine/provider.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

std::size_t lanes_of(const BlockView& block) {
  return std::max<std::size_t>(block.queues("in").size(), block.number("lanes"));
}

void check_engine(const BlockView& block) {
  const std::size_t inputs = block.queues("in").size();
  block.require(inputs == 1 || lanes_of(block) == inputs, "give it one input for each lane, or one for all");
}

void build_engine(BlockBuilder& block) {
  const std::uint64_t lanes = std::max<std::uint64_t>(block.wires("in").size(), block.number("lanes"));
  block.output("out", block.first().layout(), block.rate(lanes));
}

void follow_engine(Follower& block) { block.follow_rate("out", lanes_of(block.was), lanes_of(block)); }

}  // namespace

ParamSpec price_param() {
  return {.name = "price",
          .kind = ParamKind::expression,
          .port = "in",
          .help = "Cycles for which a token holds its lane; 0 counts as 1",
          .generated_max = [](const BlockView&) { return Word{255}; }};
}

const BlockSpec& engine_spec() {
  static const BlockSpec spec{
      .kind = "engine",
      .provider = "Engine",
      .summary =
          "Lanes that each hold one token for its price. A pipelined lane is free during a further latency.",
      .timing =
          "First pushes the tokens whose latency is over, earliest first. Then, lane by lane, a token that "
          "started "
          "`price` or more cycles ago is pushed or, if it has a latency, goes in flight; with no room for "
          "that it "
          "keeps the lane busy. Last, each idle lane starts the head of its input, lowest lane first.",
      .ports = {{.name = "in", .max = max_ports, .marked = true, .help = "One for each lane, or one for all"},
                {.name = "out",
                 .direction = Direction::out,
                 .carries = "in",
                 .help = "Completed tokens of all lanes"}},
      .params = {price_param(),
                 {.name = "latency",
                  .kind = ParamKind::expression,
                  .min = 0,
                  .port = "in",
                  .help = "Further cycles until the token is complete, in which its lane is free",
                  .generated_max = price_param().generated_max},
                 {.name = "lanes", .max = max_ports, .help = "How many lanes share a single input"},
                 {.name = "in_flight",
                  .max = max_queue_depth,
                  .initial = default_in_flight,
                  .help = "Most tokens that are in their latency at once"}},
      .gauges = {{.name = "busy",
                  .per = "in",
                  .help = "From a token's start until it leaves the lane; one for each lane",
                  .is_lane = true,
                  .count = lanes_of},
                 {.name = "in_flight",
                  .capacity = "in_flight",
                  .help = "Tokens in their latency, if there is one",
                  .count = [](const BlockView& block) -> std::size_t {
                    return block.number("latency.count");
                  }}},
      .check = check_engine,
      .make_prebuilt = make_prebuilt<providers::Engine>,
      .storage_bytes = [](const BlockView&) { return Word{1} << 16; },
      .build = build_engine,
      .follow = follow_engine};
  return spec;
}

}  // namespace gfsim
