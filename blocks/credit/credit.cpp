#include "blocks/credit/credit.h"

#include "blocks/credit/provider.h"

namespace gfsim {

const BlockSpec& credit_spec() {
  constexpr std::uint64_t max_credits = 1U << 24;
  static const BlockSpec spec{
      .kind = "credit",
      .provider = "Credit",
      .summary = "Lets so many tokens through, and then more as credits return on a second port.",
      .timing =
          "First takes credits back, up to the rate of `returned`; more than are out is an error. Then moves "
          "tokens, up to the lower rate, for one credit each.",
      .ports = {{.name = "in", .help = "The tokens"},
                {.name = "returned", .help = "Tokens of any type that give credits back"},
                {.name = "out", .direction = Direction::out, .carries = "in", .help = "Those let through"}},
      .params = {{.name = "credits", .max = max_credits, .help = "Most tokens outstanding"},
                 {.name = "amount",
                  .kind = ParamKind::field,
                  .min = 0,
                  .port = "returned",
                  .help = "How many credits a token gives back; one if there is no such field",
                  .generated_max = [](const BlockView&) { return Word{1}; }}},
      .gauges = {{.name = "spent", .capacity = "credits", .drains = false, .help = "Credits that are out"}},
      .waits_for = "a credit to be returned",
      .relieved_by = "credits",
      .make_prebuilt = make_prebuilt<providers::Credit>};
  return spec;
}

}  // namespace gfsim
