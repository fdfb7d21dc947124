#include "blocks/table/table.h"

#include "blocks/table/provider.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_table_entries = 1U << 16;

Word last_key(const BlockView& block) { return block.number("entries") - 1; }

void check_table(const BlockView& block) {
  block.require(block.field("value").width >= block.field("write_value").width,
                "a value would be cut short when it is read; make `value` as wide as `write_value`");
}

}  // namespace

const BlockSpec& table_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "table",
      .provider = "Table",
      .summary = "A small store with a value, 0 at first, for each key below `entries`.",
      .timing =
          "Answers reads, up to the lower rate, from the values as they were before the epoch. Takes writes "
          "up to their rate; of two with one key, the later stays. A key of `entries` or more is an error.",
      .ports = {{.name = "in", .help = "Reads"},
                {.name = "writes", .help = "Writes, of any type"},
                {.name = "out",
                 .direction = Direction::out,
                 .carries = "in",
                 .help = "The reads, with `value` filled in"}},
      .params = {{.name = "entries", .max = max_table_entries, .initial = 16, .help = "The number of keys"},
                 {.name = "key",
                  .kind = field,
                  .port = "in",
                  .help = "The key that is read",
                  .generated_max = last_key},
                 {.name = "value", .kind = field, .port = "in", .help = "Takes the key's value"},
                 {.name = "write_key",
                  .kind = field,
                  .port = "writes",
                  .help = "The key that is written",
                  .generated_max = last_key},
                 {.name = "write_value", .kind = field, .port = "writes", .help = "Its new value"}},
      .check = check_table,
      .make_prebuilt = make_prebuilt<providers::Table>,
      .storage_bytes = [](const BlockView& block) { return sizeof(Word) * block.number("entries"); }};
  return spec;
}

}  // namespace gfsim
