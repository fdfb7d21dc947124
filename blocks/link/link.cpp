#include "blocks/link/link.h"

#include "blocks/link/provider.h"

namespace gfsim {
namespace {

void check_link(const BlockView& block) {
  block.require(block.field("bytes").width <= 48, "make `bytes` at most 48 bits wide");
}

}  // namespace

const BlockSpec& link_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "link",
      .provider = "Link",
      .summary = "A channel that passes so many bytes a cycle, first come, first served.",
      .timing =
          "First pushes the tokens whose bytes are through. Then takes tokens in order, up to the rate of "
          "`in`. "
          "A token's bytes follow those before it with no gap, so several small tokens can share a cycle. "
          "One "
          "with no bytes overtakes the others, and is pushed at once.",
      .ports =
          {{.name = "in", .help = "The tokens"},
           {.name = "out", .direction = Direction::out, .carries = "in", .help = "Those that are through"}},
      .params = {{.name = "bytes",
                  .kind = field,
                  .port = "in",
                  .help = "How many bytes a token stands for",
                  .generated_max = [](const BlockView&) { return Word{255}; }},
                 {.name = "bytes_per_cycle", .kind = constant, .max = Word{1} << 32, .help = "The bandwidth"},
                 {.name = "entries", .max = 1U << 16, .initial = 16, .help = "Most tokens inside"}},
      .gauges = {{.name = "waiting",
                  .capacity = "entries",
                  .help = "Tokens whose bytes are not through yet"}},
      .check = check_link,
      .make_prebuilt = make_prebuilt<providers::Link>};
  return spec;
}

}  // namespace gfsim
