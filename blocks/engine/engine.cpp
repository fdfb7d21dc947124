#include "blocks/engine/engine.h"

#include "blocks/engine/provider.h"

namespace gfsim {

const BlockSpec& engine_spec() {
  static const BlockSpec spec{
      .kind = "engine",
      .provider = "Engine",
      .summary = "Lanes that each hold one token for the price that a policy derives from it.",
      .timing =
          "Lane by lane: a token that started `price` or more cycles ago is pushed, if `out` has room and is "
          "within its rate, and otherwise keeps the lane busy. Then an idle lane starts the head of its "
          "input.",
      .ports = {{.name = "in", .max = max_ports, .marked = true, .help = "One for each lane"},
                {.name = "out",
                 .direction = Direction::out,
                 .carries = "in",
                 .help = "Completed tokens of all lanes"}},
      .params = {{.name = "price",
                  .kind = ParamKind::expression,
                  .port = "in",
                  .help = "Cycles; 0 counts as 1",
                  .generated_max = [](const BlockView&) { return Word{255}; }}},
      .gauges = {{.name = "busy", .per = "in", .help = "From a lane's start to its push", .is_lane = true}},
      .make_prebuilt = make_prebuilt<providers::Engine>,
      .storage_bytes = [](const BlockView&) { return Word{1} << 16; }};
  return spec;
}

}  // namespace gfsim
