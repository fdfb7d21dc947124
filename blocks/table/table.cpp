#include "blocks/table/table.h"

#include "blocks/table/provider.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_table_entries = 1U << 16;

// An associative table gets twice as many keys as it holds, so that it both hits and misses.
Word last_key(const BlockView& block) {
  return block.number("entries") * (block.number("ways") == 0 ? 1 : 2) - 1;
}

void check_table(const BlockView& block) {
  block.require(block.field("value").width >= block.field("write_value").width,
                "a value would be cut short when it is read; make `value` as wide as `write_value`");
  block.require(block.queues("writes").empty() ||
                    (block.field("write_key").count != 0 && block.field("write_value").count != 0),
                "choose a field for 'write_key' and one for 'write_value'");
  const std::uint64_t ways = block.number("ways");
  block.require(ways == 0 || block.number("entries") % ways == 0, "make `entries` a multiple of `ways`");
}

}  // namespace

const BlockSpec& table_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "table",
      .provider = "Table",
      .summary =
          "A small store with a value, 0 at first, for each key. With `ways` it is associative, as the tags "
          "of a cache are.",
      .timing =
          "Answers reads in order, up to the lower rate; each gets the value from before its own update, and "
          "sees "
          "every earlier update. Then takes writes up to their rate. A key of `entries` or more is an error. "
          "With "
          "`ways`, any key will do, and there is one access in an epoch: a write if one waits, or else a "
          "read. A "
          "key that is given an entry replaces the least recently used of set key % (entries / ways).",
      .ports = {{.name = "in", .help = "Reads"},
                {.name = "writes", .min = 0, .help = "Writes, of any type"},
                {.name = "out",
                 .direction = Direction::out,
                 .carries = "in",
                 .help = "The reads, with `value` and `hit` filled in"}},
      .params =
          {{.name = "entries", .max = max_table_entries, .initial = 16, .help = "How many keys it holds"},
           {.name = "ways",
            .min = 0,
            .max = max_table_entries,
            .initial = 0,
            .help = "Entries in each set; with 0, the key is the number of its entry"},
           {.name = "update",
            .kind = policy,
            .choices = {"none", "add", "write", "min", "max"},
            .help = "What a read does to its value, atomically, with `operand`; the result is as wide as "
                    "`value`"},
           {.name = "allocate",
            .kind = policy,
            .choices = {"always", "reads", "writes"},
            .help = "With `ways`, which misses get an entry; under `reads`, a write is also no use of one"},
           {.name = "key",
            .kind = field,
            .port = "in",
            .help = "The key that is read",
            .generated_max = last_key},
           {.name = "value", .kind = field, .port = "in", .help = "Takes the key's value; 0 on a miss"},
           {.name = "operand",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "For `update`; 1 if there is no such field"},
           {.name = "hit",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "Takes 1 if the key had an entry, or else 0"},
           {.name = "write_key",
            .kind = field,
            .min = 0,
            .port = "writes",
            .help = "The key that is written",
            .generated_max = last_key},
           {.name = "write_value", .kind = field, .min = 0, .port = "writes", .help = "Its new value"}},
      .check = check_table,
      .make_prebuilt = make_prebuilt<providers::Table>,
      .storage_bytes = [](const BlockView& block) {
        return (block.number("ways") == 0 ? 8 : 104) * block.number("entries");
      }};
  return spec;
}

}  // namespace gfsim
