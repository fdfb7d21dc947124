#include "blocks/reorder/reorder.h"

#include "blocks/reorder/provider.h"
#include "sim/resize.h"

namespace gfsim {
namespace {

void check_reorder(const BlockView& block) {
  const std::uint64_t entries = block.number("entries");
  Layout ticketed = block.layout("in").renamed(block.layout("allocated").name());
  const Field ticket = ticketed.add("ticket", ticket_bits(entries));
  block.require(block.layout("allocated") == ticketed && block.field("ticket") == ticket,
                "`allocated` must carry the payload of `in`, with a ticket added");
  const RetiredRun run(entries);
  block.require(block.layout("retired") == run && block.field("first") == run.first &&
                    block.field("count") == run.count && block.field("faults") == run.faults,
                "`retired` must carry a RetiredRun for this many entries");
  block.require(block.queues("hold").empty() || block.layout("hold") == Hold(), "`hold` must carry a Hold");
}

void follow_reorder(Follower& block) {
  const std::uint64_t entries = block.number("entries");
  block.resize("allocated", "ticket", ticket_bits(entries), 1);
  if (block.field("faults").count != 0) block.replace("retired", RetiredRun(entries));
}

}  // namespace

const BlockSpec& reorder_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "reorder",
      .provider = "Reorder",
      .summary = "A reorder buffer: tokens get a ticket, complete in any order, and retire in order.",
      .timing =
          "In order: marks up to the rate of `done` finished; retires every finished entry at the head as "
          "one "
          "run, if `retired` and `released` have room; allocates up to `alloc_width`; sends up to the rate "
          "of `allocated`; and pushes on `hold` if it has become full, or stopped being so.",
      .ports = {{.name = "in", .help = "Tokens in program order"},
                {.name = "done",
                 .carries = "allocated",
                 .help = "Completions; each ticket that is out, once"},
                {.name = "allocated", .direction = Direction::out, .help = "The tokens, with their tickets"},
                {.name = "retired", .direction = Direction::out, .help = "Runs of retired tickets"},
                {.name = "released",
                 .direction = Direction::out,
                 .min = 0,
                 .carries = "retired",
                 .help = "A copy of each run"},
                {.name = "hold",
                 .direction = Direction::out,
                 .min = 0,
                 .help = "For a source: whether the buffer is full"}},
      .params =
          {{.name = "entries", .max = max_reorder_entries, .initial = 16, .help = "Tokens in flight"},
           {.name = "alloc_width", .max = max_queue_rate, .help = "Most allocations in an epoch"},
           {.name = "fault",
            .kind = field,
            .min = 0,
            .port = "done",
            .help = "Not 0 in a completion that is an exception"},
           {.name = "ticket",
            .kind = field,
            .port = "allocated",
            .help = "Added by the block: counts up and wraps"},
           {.name = "first",
            .kind = field,
            .port = "retired",
            .help = "Set by the block: the run's first ticket"},
           {.name = "count", .kind = field, .port = "retired", .help = "Set by the block: the run's length"},
           {.name = "faults",
            .kind = field,
            .max = max_reorder_entries,
            .port = "retired",
            .help = "Set by the block: which of the run are exceptions"}},
      .gauges = {{.name = "entries", .capacity = "entries", .help = "From allocation to retirement"}},
      .waits_for = "its oldest entry to complete",
      .relieved_by = "entries",
      .check = check_reorder,
      .make_prebuilt = make_prebuilt<providers::Reorder>,
      .follow = follow_reorder};
  return spec;
}

}  // namespace gfsim
