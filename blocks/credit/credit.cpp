#include "blocks/credit/credit.h"

#include "blocks/credit/provider.h"
#include "blocks/reorder/room.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_credits = 1U << 30, max_credit_keys = 4096;

Word last_credit_key(const BlockView& block) { return block.number("keys") - 1; }
Word one_credit(const BlockView& /*block*/) { return 1; }

void check_credit(const BlockView& block) {
  const bool has_key = block.field("key").count != 0;
  block.require(has_key == (block.field("return_key").count != 0) && (has_key || block.number("keys") == 1),
                "to count by key, give `keys`, `key` and `return_key` together");
}

std::size_t spent_gauges(const BlockView& block) {
  return block.number("keys") == 1 && block.number("credits") > 0 && block.text("surplus") == "error" ? 1 : 0;
}

}  // namespace

const BlockSpec& credit_spec() {
  static constexpr BoundNumber usual[] = {{"keys", 1},       {"surplus", 0},   {"amount.count", 0},
                                          {"cost.count", 0}, {"key.count", 0}, {"return_key.count", 0}};
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "credit",
      .provider = "Credit",
      .summary =
          "Lets tokens through for credits, which come back on a second port. With keys, the counts serve as "
          "flags or semaphores.",
      .timing =
          "First takes credits back, up to the rate of `returned`. Then moves tokens in order, up to the "
          "lower "
          "rate, while the head's key has as many credits as it costs. Credits that are left at the end are "
          "no "
          "deadlock.",
      .ports = {{.name = "in", .help = "The tokens"},
                {.name = "returned", .help = "Tokens of any type that give credits"},
                {.name = "out", .direction = Direction::out, .carries = "in", .help = "Those let through"}},
      .params = {{.name = "credits", .min = 0, .max = max_credits, .help = "What each key has at first"},
                 {.name = "keys", .max = max_credit_keys, .help = "How many counts there are"},
                 {.name = "surplus",
                  .kind = policy,
                  .choices = {"error", "kept"},
                  .help =
                      "What becomes of more credits than a key had at first; if that was 0, they are kept"},
                 {.name = "amount",
                  .kind = field,
                  .min = 0,
                  .port = "returned",
                  .help = "How many credits a token gives; one if there is no such field",
                  .generated_max = one_credit},
                 {.name = "cost",
                  .kind = field,
                  .min = 0,
                  .port = "in",
                  .help = "How many credits a token spends; one if there is no such field",
                  .generated_max = one_credit},
                 {.name = "key",
                  .kind = field,
                  .min = 0,
                  .port = "in",
                  .help = "The count that a token spends from",
                  .generated_max = last_credit_key},
                 {.name = "return_key",
                  .kind = field,
                  .min = 0,
                  .port = "returned",
                  .help = "The count that a token gives to",
                  .generated_max = last_credit_key}},
      .gauges = {{.name = "spent",
                  .capacity = "credits",
                  .drains = false,
                  .help = "Credits that are out, if there is one key and no surplus",
                  .count = spent_gauges}},
      .waits_for = "a credit to be returned",
      .relieved_by = "credits",
      .check = check_credit,
      .make_prebuilt = make_usual_or_prebuilt<providers::Credit, usual>,
      .follow = follow_reorder_room};
  return spec;
}

}  // namespace gfsim
