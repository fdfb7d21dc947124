#include "blocks/barrier/barrier.h"

#include "blocks/barrier/provider.h"

namespace gfsim {
namespace {

void check_barrier(const BlockView& block) {
  const auto payload_of = [&](std::size_t queue) { return block.graph.queues[queue].layout; };
  block.require(std::ranges::equal(block.queues("in"), block.queues("out"), {}, payload_of, payload_of),
                "give it one output for each input, with the same payload");
}

void build_barrier(BlockBuilder& block) {
  block.count("in", block.wires("in").size());
  for (const Wire& in : block.wires("in")) block.output("out", in.layout(), block.rate(in.shape().rate));
}

}  // namespace

const BlockSpec& barrier_spec() {
  static const BlockSpec spec{
      .kind = "barrier",
      .provider = "Barrier",
      .summary = "N inputs to N outputs: all move together, or none does.",
      .timing =
          "Each input moves as many tokens as every input has and every output has room for, up to the "
          "lowest rate.",
      .ports = {{.name = "in", .max = max_ports, .mixed = true, .help = "Tokens of any types"},
                {.name = "out",
                 .direction = Direction::out,
                 .max = max_ports,
                 .mixed = true,
                 .help = "One for each input, with its payload"}},
      .waits_for = "a token on every input",
      .check = check_barrier,
      .make_prebuilt = make_prebuilt<providers::Barrier>,
      .build = build_barrier};
  return spec;
}

}  // namespace gfsim
