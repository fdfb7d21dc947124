#include "blocks/reorder/reorder.h"

#include "blocks/reorder/provider.h"
#include "blocks/reorder/room.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

constexpr const char* by_key_or_ticket = "choose a field for `by`, or else connect `done` and `allocated`";

void check_keyed_reorder(const BlockView& block) {
  for (const char* group : {"done", "allocated", "hold"})
    block.require(block.queues(group).empty(), by_key_or_ticket);
  block.require(block.text("retire") == "tokens" && block.layout("retired") == block.layout("in"),
                "with `by`, it retires the tokens of `in` whole");
  block.require(block.number("start") <= low_bits(block.field("by").width),
                "`start` does not fit `by`; make it smaller");
  block.require(
      block.queues("released").empty() || block.field("released_count").width >= Released().count.width,
      "`released` must carry a Released");
}

void check_reorder(const BlockView& block) {
  if (block.field("by").count != 0) return check_keyed_reorder(block);
  block.require(!block.queues("done").empty() && !block.queues("allocated").empty(), by_key_or_ticket);
  const std::uint64_t entries = block.number("entries");
  Layout ticketed = block.layout("in").renamed(block.layout("allocated").name());
  const Field ticket = ticketed.add("ticket", ticket_bits(entries));
  block.require(block.layout("allocated") == ticketed && block.field("ticket") == ticket,
                "`allocated` must carry the payload of `in`, with a ticket added");
  const RetiredRun run(entries);
  const bool in_runs = block.text("retire") == "runs";
  if (in_runs) {
    block.require(block.layout("retired") == run && block.field("first") == run.first &&
                      block.field("count") == run.count && block.field("faults") == run.faults,
                  "`retired` must carry a RetiredRun for this many entries");
  } else {
    block.require(block.layout("retired") == ticketed, "`retired` must carry the payload of `allocated`");
  }
  block.require(block.queues("released").empty() || (block.layout("released") == run &&
                                                     (in_runs || block.field("released_count") == run.count)),
                "`released` must carry a RetiredRun for this many entries");
  block.require(block.queues("hold").empty() || block.layout("hold") == Hold(), "`hold` must carry a Hold");
}

void build_reorder(BlockBuilder& block) {
  const Wire in = block.first();
  const std::uint64_t rate =
      block.rate(block.given("width") ? std::min(block.number("width"), max_queue_rate) : in.shape().rate);
  if (!block.text("by").empty()) {
    block.output("retired", in.layout(), rate);
    return;
  }
  if (block.wires("done").empty()) block.refuse(by_key_or_ticket);
  const RetiredRun run(block.number("entries"));
  Layout ticketed = in.layout().renamed("Ticketed" + in.layout().name());
  ticketed.add("ticket", run.first.width);
  block.set("ticket", "ticket").output("allocated", ticketed, in.shape().rate);
  const bool in_runs = block.text("retire") == "runs";
  if (in_runs) {
    block.set("first", "first").set("count", "count").set("faults", "faults").output("retired", run, 1);
  } else {
    block.output("retired", ticketed, rate);
  }
  if (block.count("released", 0) != 0)
    block.set("released_count", in_runs ? "" : "count").output("released", run, 1);
  if (block.count("hold", 0) != 0) block.output("hold", Hold(), 1);
}

void follow_reorder(Follower& block) {
  const bool in_runs = block.text("retire") == "runs";
  if (!in_runs) block.follow_rate("retired", block.was.number("width"), block.number("width"));
  if (block.field("by").count != 0) return;
  const std::uint64_t entries = block.number("entries");
  block.resize("allocated", "ticket", ticket_bits(entries), 1);
  block.replace(in_runs ? "retired" : "released", RetiredRun(entries));
}

ParamSpec set_by_reorder(std::string_view name, std::string_view port, std::string_view help,
                         std::uint64_t max = 1) {
  return {.name = name,
          .kind = ParamKind::field,
          .min = 0,
          .max = max,
          .port = port,
          .help = help,
          .derived = true};
}

}  // namespace

const BlockSpec& reorder_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "reorder",
      .provider = "Reorder",
      .summary = "Puts tokens back in order: that of a key, or that of the tickets which it gave them.",
      .timing =
          "With `by`, it takes tokens while it has a free entry and holds none with the same key, and then "
          "retires "
          "up to `width` in the order of their keys. With tickets, it marks the tokens on `done` finished; "
          "retires up "
          "to `width` finished entries from the head, if `released` has room too; allocates up to "
          "`alloc_width`; "
          "sends up to the rate of `allocated`; and pushes on `hold` if it has become full, or stopped being "
          "so. Later tokens must not fill a keyed reorder before the one that it waits for has come. So "
          "freezing puts a `credit` "
          "called `<name>_room`, with a credit for each entry, just before the place where tokens can first "
          "overtake each "
          "other. That needs a queue which all of the reorder's tokens pass, and no others.",
      .ports = {{.name = "in", .help = "Tokens in any order, with `by`; otherwise in program order"},
                {.name = "done",
                 .min = 0,
                 .carries = "allocated",
                 .help = "Completions; each ticket that is out, once"},
                {.name = "allocated",
                 .direction = Direction::out,
                 .min = 0,
                 .help = "The tokens, with their tickets"},
                {.name = "retired",
                 .direction = Direction::out,
                 .help = "The tokens in order, or runs of them"},
                {.name = "released",
                 .direction = Direction::out,
                 .min = 0,
                 .help = "For each epoch in which tokens retire, their `count`"},
                {.name = "hold",
                 .direction = Direction::out,
                 .min = 0,
                 .help = "For a source: whether the buffer is full"}},
      .params =
          {{.name = "entries",
            .max = max_reorder_entries,
            .initial = default_reorder_entries,
            .help = "Tokens in flight"},
           {.name = "width",
            .max = max_reorder_entries,
            .initial = max_reorder_entries,
            .help =
                "Most retirements in an epoch; if given, it is also the rate of whole tokens on `retired`"},
           {.name = "by",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "A key that counts up and wraps",
            .generated_series = [](const BlockView& block) { return Series{block.number("start")}; }},
           {.name = "start", .min = 0, .max = ~Word{0}, .initial = 0, .help = "The first key"},
           {.name = "alloc_width", .max = max_queue_rate, .help = "Most allocations in an epoch"},
           {.name = "retire",
            .kind = policy,
            .choices = {"tokens", "runs"},
            .help = "Whether `retired` carries whole tokens, or one RetiredRun for those of an epoch",
            .derived = true,
            .unsaved = "runs"},
           {.name = "fault",
            .kind = field,
            .min = 0,
            .port = "done",
            .help = "For runs: not 0 in a completion that is an exception"},
           set_by_reorder("ticket", "allocated", "Added by the block: counts up and wraps"),
           set_by_reorder("first", "retired", "Set by the block: a run's first ticket"),
           set_by_reorder("count", "retired", "Set by the block: a run's length"),
           set_by_reorder("faults", "retired", "Set by the block: which of a run are exceptions",
                          max_reorder_entries),
           set_by_reorder("released_count", "released", "Set by the block: how many whole tokens retired")},
      .gauges = {{.name = "entries",
                  .capacity = "entries",
                  .help = "From a token's arrival to its retirement"}},
      .waits_for = "its oldest entry to complete",
      .relieved_by = "entries",
      .check = check_reorder,
      .make_prebuilt = make_prebuilt<providers::Reorder>,
      .build = build_reorder,
      .follow = follow_reorder,
      .complete = reserve_reorder_room};
  return spec;
}

}  // namespace gfsim
