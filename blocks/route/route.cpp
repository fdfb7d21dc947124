#include "blocks/route/route.h"

#include "blocks/route/provider.h"

namespace gfsim {
namespace {

void check_route(const BlockView& block) {
  const auto& groups = block.list("groups");
  block.require(std::accumulate(groups.begin(), groups.end(), std::uint64_t{0}) == block.queues("out").size(),
                "make the sizes in `groups` add up to the number of outputs");
}

}  // namespace

const BlockSpec& route_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "route",
      .provider = "Route",
      .summary =
          "Sends each token, in order, to the group of outputs that a field selects, round-robin within it.",
      .timing =
          "Up to `width` times, and within the rate of `in`: the head goes to the output that its group's "
          "pointer names, and the pointer advances even if that output is full or at its rate, which ends "
          "the epoch. A token that names no group is an error.",
      .ports = {{.name = "in", .help = "The tokens"},
                {.name = "out",
                 .direction = Direction::out,
                 .max = max_ports,
                 .carries = "in",
                 .help = "Group after group"}},
      .params =
          {{.name = "by",
            .kind = field,
            .port = "in",
            .help = "The number of the group",
            .generated_max = [](const BlockView& block) { return block.number("groups.count") - 1; }},
           {.name = "groups", .kind = list, .max = max_ports, .help = "How many outputs each group has"},
           {.name = "width",
            .max = max_queue_rate,
            .initial = max_queue_rate,
            .help = "Most moves in an epoch"}},
      .check = check_route,
      .make_prebuilt = make_prebuilt<providers::Route>};
  return spec;
}

}  // namespace gfsim
