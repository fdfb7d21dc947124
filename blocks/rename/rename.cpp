#include "blocks/rename/rename.h"

#include "blocks/rename/provider.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

void check_rename(const BlockView& block) {
  const Field reads = block.field("reads"), writes = block.field("writes");
  const std::uint64_t needed = tag_bits(block.number("tags"));
  block.require(reads != writes, "`reads` and `writes` are one field; give each its own");
  block.require(reads.width == writes.width && writes.width >= needed && writes.width <= tag_bits(max_tags),
                "`reads` and `writes` come to hold tags; make both " + std::to_string(needed) + " bits wide");
  const Field sizes = block.field("sizes");
  block.require(sizes.count == 0 || (sizes.count == writes.count && sizes.width <= 32),
                "give `sizes` as many elements as `writes`, of up to 32 bits");
}

void build_rename(BlockBuilder& block) {
  const Field* faults = block.first("released").layout().find("faults");
  if (faults == nullptr)
    block.refuse("give `released` the queue of that name from a reorder that gives tickets");
  block.set("count", "count").set("entries", std::uint64_t{faults->count}).outputs_like_input("out", 1);
}

void follow_rename(Follower& block) {
  if (const auto reorder = block.upstream("released", reorder_spec()))
    block.set("entries", reorder->number("entries"));
  const std::uint64_t needed = tag_bits(block.number("tags"));
  for (const char* list : {"reads", "writes"}) {
    const Field was = block.was.field(list);
    const bool was_wider = was.width > std::max(needed, tag_bits(block.was.number("tags")));
    block.resize("in", block.text(list), was_wider ? was.width : needed, was.count);
  }
}

// Few enough that they meet, and that live keys leave tags for one token's writes.
Word largest_generated_key(const BlockView& block) {
  const std::uint64_t tags = block.number("tags");
  return std::min<Word>(32, tags - std::min(tags, block.number("writes.count")));
}

}  // namespace

const BlockSpec& rename_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "rename",
      .provider = "Rename",
      .summary = "Replaces keys by tags, so that only true dependences remain.",
      .timing =
          "First frees the tags that released tokens had displaced. Then moves tokens, up to the lower rate, "
          "while there is a free tag for each write, and room for its bytes. Reads are looked up first, and "
          "those of keys never "
          "written are dropped; each write then takes the lowest free tag.",
      .ports = {{.name = "in", .help = "Tokens in program order"},
                {.name = "released", .help = "Runs of retired tokens"},
                {.name = "out",
                 .direction = Direction::out,
                 .carries = "in",
                 .help = "The tokens, with tags for keys"}},
      .params =
          {{.name = "tags",
            .max = max_tags,
            .initial = 64,
            .help = "Tags; keys run from 1 to the same number"},
           {.name = "entries",
            .max = max_reorder_entries,
            .initial = 16,
            .help = "Most tokens not yet released",
            .derived = true},
           {.name = "generations",
            .kind = policy,
            .choices = {"alternate", "none"},
            .help = "Whether the top bit of a tag alternates, from 0, each time that it is taken"},
           {.name = "reads",
            .kind = field,
            .max = max_tag_list,
            .port = "in",
            .help = "Keys read, up to the first 0",
            .generated_max = largest_generated_key},
           {.name = "writes",
            .kind = field,
            .max = max_tag_list,
            .port = "in",
            .help = "Keys written, up to the first 0",
            .generated_max = largest_generated_key},
           {.name = "sizes",
            .kind = field,
            .min = 0,
            .max = max_tag_list,
            .port = "in",
            .help = "The bytes of each write, which are live for as long as its tag is held"},
           {.name = "bytes", .max = max_live_bytes, .initial = max_live_bytes, .help = "Most live bytes"},
           {.name = "count",
            .kind = field,
            .port = "released",
            .help = "The length of a run",
            .derived = true}},
      .gauges = {{.name = "tags",
                  .capacity = "tags",
                  .drains = false,
                  .help = "Held by a key, or displaced and not yet freed"},
                 {.name = "bytes",
                  .capacity = "bytes",
                  .drains = false,
                  .help = "Live bytes, if there are `sizes`",
                  .count = [](const BlockView& block) -> std::size_t {
                    return block.field("sizes").count != 0 ? 1 : 0;
                  },
                  .waits_for = "room for its writes, but live keys hold it and nothing that could free any "
                               "is left to retire"}},
      .waits_for = "a free tag, but live keys hold them and nothing that could free one is left to retire",
      .relieved_by = "tags",
      .is_public = false,
      .check = check_rename,
      .make_prebuilt = make_prebuilt<providers::Rename>,
      .storage_bytes =
          [](const BlockView& block) {
            return (block.field("sizes").count != 0 ? 14 : 6) * block.number("tags") +
                   8 * block.number("entries") * (block.number("writes.count") + 1);
          },
      .build = build_rename,
      .follow = follow_rename};
  return spec;
}

}  // namespace gfsim
