#include "blocks/pipeline/pipeline.h"

#include <fmt/format.h>

#include "blocks/pipeline/provider.h"

namespace gfsim {

void build_stages(BlockBuilder& block) {
  const std::uint64_t rate = block.rate(block.first().shape().rate);
  for (const Wire& in : block.wires("in"))
    block.output("out", in.layout(), rate).set_shape({.depth = rate, .latency = 0, .rate = rate});
}

void check_stages(const BlockView& block, std::string_view stage_count) {
  const std::uint64_t width = std::min(block.number("in.rate"), block.number("out.rate"));
  block.require(block.number(stage_count) * width <= max_queue_depth,
                fmt::format("at rate {} it could hold more than {} tokens; lower `{}` or the rate", width,
                            max_queue_depth, stage_count));
}

const BlockSpec& pipeline_spec() {
  static const BlockSpec spec{
      .kind = "pipeline",
      .provider = "Pipeline",
      .summary = "A fixed number of stages, which advance together.",
      .timing =
          "Pushes the tokens of the last stage while there is room. If that empties it, every stage "
          "advances and the first takes tokens, up to the lower rate. So a token is pushed `stages` cycles "
          "after it was popped, plus any stalls. By default `out` has latency 0.",
      .ports = {{.name = "in", .help = "The tokens"},
                {.name = "out", .direction = Direction::out, .carries = "in", .help = "The same, later"}},
      .params = {{.name = "stages", .max = max_stages, .help = "Cycles that a token spends inside"}},
      .gauges = {{.name = "stages", .capacity = "stages", .help = "Stages that hold a token"}},
      .check = [](const BlockView& block) { check_stages(block, "stages"); },
      .make_prebuilt = make_usual_or_prebuilt<providers::Pipeline>,
      .build = build_stages};
  return spec;
}

}  // namespace gfsim
