#include "blocks/cdc/cdc.h"

#include <numeric>

#include "blocks/cdc/provider.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_cdc_depth = 1024, max_cdc_stages = 16;

void check_cdc(const BlockView& block) {
  const auto period_of = [&](std::string_view group) {
    return block.graph.queues[block.queues(group).front()].period;
  };
  const Time common = std::gcd(period_of("in"), period_of("out"));
  block.require(block.node.period == common,
                "it runs on the edges of both its clocks; make its period " + std::to_string(common));
}

void build_cdc(BlockBuilder& block) {
  block.set_period(std::gcd(block.first().period(), block.system().period()));
  block.outputs_like_input("out", 1);
}

}  // namespace

const BlockSpec& cdc_spec() {
  static const BlockSpec spec{
      .kind = "cdc",
      .provider = "Cdc",
      .summary = "A FIFO between two clock domains of integer periods, with synchronizers both ways.",
      .timing =
          "Each side works on its own clock, up to its own rate. A token that is written at tick t can be "
          "pushed `stages` cycles after the first edge of the output's clock that is later than t. Its slot "
          "is free again by the same rule, on the input's clock.",
      .ports = {{.name = "in", .help = "Tokens on one clock"},
                {.name = "out", .direction = Direction::out, .carries = "in", .help = "The same on another"}},
      .params =
          {{.name = "depth", .max = max_cdc_depth, .initial = 8, .help = "Slots"},
           {.name = "stages", .max = max_cdc_stages, .initial = 2, .help = "Flip-flops in a synchronizer"}},
      .gauges = {{.name = "held", .capacity = "depth", .help = "Tokens written and not yet pushed"}},
      .spans_clocks = true,
      .check = check_cdc,
      .make_prebuilt = make_prebuilt<providers::Cdc>,
      .build = build_cdc};
  return spec;
}

}  // namespace gfsim
