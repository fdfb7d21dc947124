#include "blocks/source/source.h"

#include "blocks/source/provider.h"

namespace gfsim {

namespace {

void build_source(BlockBuilder& block) {
  if (!block.wires("hold").empty() && block.text("held").empty()) block.set("held", Hold().held.name);
  block.output("out", block.payload(), block.rate(1));
}

}  // namespace

const BlockSpec& source_spec() {
  static constexpr BoundNumber usual[] = {{"hold.count", 0}};
  static const BlockSpec spec{
      .kind = "source",
      .provider = "Source",
      .summary = "Offers the tokens that it is fed, in order, and keeps its offer under back-pressure.",
      .timing =
          "Reads `hold` first. Unless held, it then pushes up to the rate of `out` while there is room.",
      .ports = {{.name = "hold", .min = 0, .help = "The last token read says whether the source is held"},
                {.name = "out", .direction = Direction::out, .help = "The tokens"}},
      .params =
          {{.name = "not_before",
            .kind = ParamKind::field,
            .min = 0,
            .port = "out",
            .help = "The first cycle in which a token may be offered; those behind it wait too",
            .generated_max = [](const BlockView&) { return Word{0}; }},
           {.name = "held", .kind = ParamKind::field, .min = 0, .port = "hold", .help = "Not 0 to hold"}},
      .waits_for = "its hold to be lifted",
      .role = Role::source,
      .make_prebuilt = make_usual_or_prebuilt<providers::Source, usual>,
      .build = build_source};
  return spec;
}

}  // namespace gfsim
