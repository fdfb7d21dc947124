#include "blocks/pool/pool.h"

#include <fmt/format.h>

#include "blocks/pool/provider.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_pool_ids = 1U << 16;

void check_pool(const BlockView& block) {
  const auto needed = static_cast<std::uint32_t>(std::bit_width(block.number("ids") - 1));
  block.require(block.field("id").width >= needed && block.field("returned_id").width >= needed,
                fmt::format("its ids need {} bits; widen `id` and `returned_id`, or lower `ids`", needed));
}

void build_pool(BlockBuilder& block) {
  if (block.text("returned_id").empty()) block.set("returned_id", block.text("id"));
  block.outputs_like_input("out", 1);
}

}  // namespace

const BlockSpec& pool_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "pool",
      .provider = "Pool",
      .summary = "Gives each token the lowest free id, and takes ids back on a second port.",
      .timing =
          "First takes ids back, up to the rate of `returned`; one that is not out is an error. Then moves "
          "tokens, up to the lower rate, while an id is free.",
      .ports =
          {{.name = "in", .help = "Tokens that need an id"},
           {.name = "returned", .help = "Tokens of any type that give one back"},
           {.name = "out", .direction = Direction::out, .carries = "in", .help = "The tokens, with ids"}},
      .params = {{.name = "ids", .max = max_pool_ids, .initial = 16, .help = "How many, counted from 0"},
                 {.name = "id", .kind = field, .port = "in", .help = "Takes the id"},
                 {.name = "returned_id", .kind = field, .port = "returned", .help = "The id given back"}},
      .gauges = {{.name = "taken", .capacity = "ids", .drains = false, .help = "Ids that are out"}},
      .waits_for = "an id to be returned",
      .relieved_by = "ids",
      .check = check_pool,
      .make_prebuilt = make_prebuilt<providers::Pool>,
      .build = build_pool};
  return spec;
}

}  // namespace gfsim
