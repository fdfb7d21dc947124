#include "blocks/merge/merge.h"

#include "blocks/merge/provider.h"

namespace gfsim {

ParamSpec arbitration_param() {
  return {.name = "policy",
          .kind = ParamKind::policy,
          .choices = {"round_robin", "priority"},
          .help = "Which input goes first: the one after the last that was served, or the lowest"};
}

const BlockSpec& merge_spec() {
  static const BlockSpec spec{
      .kind = "merge",
      .provider = "Merge",
      .summary = "Many inputs to one output, by turns or by priority.",
      .timing =
          "While `out` has room and is within its rate, the policy picks among the inputs that have a token "
          "and are within theirs.",
      .ports = {{.name = "in", .max = max_ports, .marked = true, .help = "The rivals"},
                {.name = "out", .direction = Direction::out, .carries = "in", .help = "All their tokens"}},
      .params = {arbitration_param()},
      .make_prebuilt = make_usual_or_prebuilt<providers::Merge>};
  return spec;
}

}  // namespace gfsim
