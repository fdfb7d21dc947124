#include "blocks/crossbar/crossbar.h"

#include "blocks/crossbar/provider.h"

namespace gfsim {

const BlockSpec& crossbar_spec() {
  static constexpr BoundNumber usual[] = {{"policy", 0}};
  static const BlockSpec spec{
      .kind = "crossbar",
      .provider = "Crossbar",
      .summary = "N inputs to M outputs by a field, arbitrated at each output.",
      .timing =
          "Under `round_robin`, in as many rounds as the rate of `in`, every input offers its head, and each "
          "output takes offers in turn while it has room and is within its rate. Under `priority`, input "
          "after input moves all that it can. A head that is refused holds up those behind it, and one that "
          "names no output is an error.",
      .ports = {{.name = "in", .max = max_ports, .marked = true, .help = "The senders"},
                {.name = "out",
                 .direction = Direction::out,
                 .max = max_ports,
                 .carries = "in",
                 .help = "The receivers"}},
      .params = {{.name = "by",
                  .kind = ParamKind::field,
                  .port = "in",
                  .help = "The number of the output",
                  .generated_max = [](const BlockView& block) { return block.number("out.count") - 1; }},
                 arbitration_param()},
      .make_prebuilt = make_usual_or_prebuilt<providers::Crossbar, usual>};
  return spec;
}

}  // namespace gfsim
