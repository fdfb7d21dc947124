#include "blocks/schedule/schedule.h"

#include "blocks/schedule/provider.h"

namespace gfsim {

const BlockSpec& schedule_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "schedule",
      .provider = "Schedule",
      .summary =
          "One window, in which a token waits until another is done and then holds a resource for its price.",
      .timing =
          "In order: tokens whose price has run out are done, and end the waits for their keys; done tokens "
          "are "
          "pushed, oldest first; tokens enter while there is a free entry; and each idle resource starts its "
          "oldest "
          "token that does not wait. A token waits if an unfinished one in the window has the key that it "
          "names, or if "
          "none with that key has come yet, as far as the low 16 bits of keys tell.",
      .ports = {{.name = "in", .help = "The tokens"},
                {.name = "out",
                 .direction = Direction::out,
                 .carries = "in",
                 .help = "The same, as they are done"}},
      .params =
          {{.name = "entries", .max = max_window_entries, .initial = 16, .help = "The size of the window"},
           {.name = "resources",
            .max = max_ports,
            .help = "How many there are; each serves one token at a time"},
           {.name = "by",
            .kind = field,
            .port = "in",
            .help = "A token's own key",
            .generated_series = [](const BlockView&) { return Series{}; }},
           {.name = "waits_for",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "The key that it waits for",
            .generated_series =
                [](const BlockView& block) { return Series{block.number("no_dependency"), 0}; }},
           {.name = "no_dependency",
            .min = 0,
            .max = ~Word{0},
            .initial = ~Word{0},
            .help = "The value of `waits_for` that means no wait, cut to the field's width"},
           {.name = "resource",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "The number of its resource; 0 if there is no such field",
            .generated_max = [](const BlockView& block) { return block.number("resources") - 1; }},
           price_param()},
      .gauges = {{.name = "window", .capacity = "entries", .help = "From a token's entry to its push"},
                 {.name = "busy",
                  .help = "While a resource serves a token; one for each",
                  .is_lane = true,
                  .count = [](const BlockView& block) -> std::size_t { return block.number("resources"); }}},
      .waits_for = "a token that those in its window name in `waits_for`",
      .relieved_by = "entries",
      .make_prebuilt = make_prebuilt<providers::Schedule>,
      .storage_bytes = [](const BlockView&) { return Word{1} << 16; }};
  return spec;
}

}  // namespace gfsim
