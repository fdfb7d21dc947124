#include "blocks/cache/cache.h"

#include "blocks/cache/provider.h"

namespace gfsim {
namespace {

void check_cache(const BlockView& block) {
  block.require(block.field("keys").width <= 16 && block.field("size").width <= 32,
                "make `keys` at most 16 bits wide, and `size` at most 32");
}

}  // namespace

const BlockSpec& cache_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "cache",
      .provider = "Cache",
      .summary =
          "The tags of a write-back cache whose entries differ in size. It drops the least recently used.",
      .timing =
          "First pushes the tokens that it holds. If none is left, it takes more, up to the rate of `in`, "
          "and "
          "looks them up in order, so a token is pushed a cycle after it was popped. Then it looks up "
          "`fills`. "
          "A key that misses gets an entry, after the oldest have been dropped to make room for it.",
      .ports =
          {{.name = "in", .help = "Accesses"},
           {.name = "fills",
            .min = 0,
            .carries = "in",
            .help = "Accesses that need no answer, such as prefetches"},
           {.name = "out", .direction = Direction::out, .carries = "in", .help = "The accesses, answered"}},
      .params =
          {{.name = "entries", .max = 1U << 22, .initial = 16, .help = "Most entries"},
           {.name = "capacity",
            .kind = constant,
            .max = Word{1} << 48,
            .initial = 16,
            .help = "What their sizes may add up to. A larger entry is kept alone"},
           {.name = "key", .kind = field, .port = "in", .help = "The first key that is touched"},
           {.name = "keys",
            .kind = field,
            .port = "in",
            .help = "How many consecutive keys are touched",
            .generated_max = [](const BlockView&) { return Word{3}; }},
           {.name = "size", .kind = field, .port = "in", .help = "The size of each new entry"},
           {.name = "dirties", .kind = field, .port = "in", .help = "Not 0 to make the entries dirty"},
           {.name = "misses", .kind = field, .port = "in", .help = "Takes how many keys had no entry"},
           {.name = "written_back",
            .kind = field,
            .port = "in",
            .help = "Takes the size of the dirty entries that were dropped"},
           {.name = "age",
            .kind = field,
            .min = 0,
            .port = "in",
            .help =
                "Takes the cycles since a read on `in` missed the youngest of the entries that were hit, "
                "whose data may still be on its way. It is all ones if that is more, or if there is none"}},
      .gauges = {{.name = "held", .help = "Whether it holds tokens"}},
      .check = check_cache,
      .make_prebuilt = make_prebuilt<providers::Cache>,
      .storage_bytes = [](const BlockView& block) { return block.number("entries") * 64; }};
  return spec;
}

}  // namespace gfsim
