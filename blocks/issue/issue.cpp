#include "blocks/issue/issue.h"

#include "blocks/issue/provider.h"
#include "blocks/rename/rename.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

void check_issue(const BlockView& block) {
  block.require(block.queues("in").size() == block.queues("out").size(), "give it one output for each input");
  const Field needs = block.field("needs"), provides = block.field("provides");
  block.require(needs.width == provides.width && needs.width <= tag_bits(max_tags),
                "give `needs` and `provides` together, at one width of up to " +
                    std::to_string(tag_bits(max_tags)) + " bits");
  const Field after = block.field("after"), ticket = block.field("ticket");
  block.require(ticket.width <= ticket_bits(max_reorder_entries), "take `ticket` from a reorder");
  block.require(
      after.count == 0 || (after.width == 1 && ticket.width >= ticket_bits(after.count)),
      "make `after` an array of single bits, no more than the reorder that gave the ticket has entries");
}

void build_issue(BlockBuilder& block) {
  const std::uint64_t width = block.given("width") ? std::min(block.number("width"), max_queue_rate) : 1;
  block.set("ticket", block.text("after").empty() ? "" : "ticket").first();
  for (const Wire& lane : block.wires("in")) block.output("out", lane.layout(), block.rate(width));
}

// An `after` that reached back as far as the reorder was long still does.
void follow_issue(Follower& block) {
  block.follow_rate("out", block.was.number("width"), block.number("width"));
  const auto reorder = block.upstream("in", reorder_spec());
  const Field after = block.was.field("after");
  if (!reorder || after.count == 0) return;
  const std::uint64_t entries = reorder->number("entries");
  const std::uint64_t run_length =
      reorder->was.field("faults").count;  // still the old size in an edited file
  const std::uint64_t old_entries = run_length != 0 ? run_length : reorder->was.number("entries");
  if (entries != old_entries && after.count >= std::min(entries, old_entries))
    block.resize("in", block.text("after"), 1, entries);
}

}  // namespace

const BlockSpec& issue_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "issue",
      .provider = "Issue",
      .summary = "A bounded window for each lane, from which the oldest ready token issues first.",
      .timing =
          "First broadcasts the tags and tickets of the tokens on `wakeup`. Then, each up to the rate of "
          "`out`: every lane admits from `in` to its staging FIFO; moves from there into its window; and "
          "issues its "
          "oldest ready tokens. So a ready token can pass through in one epoch. A need is met if it had been "
          "broadcast when the token entered the window, or is broadcast later. If `width` is too small for "
          "all, the lane after the last that issued goes first.",
      .ports = {{.name = "in", .max = max_ports, .marked = true, .help = "One for each lane"},
                {.name = "wakeup", .min = 0, .max = max_ports, .carries = "in", .help = "Completed tokens"},
                {.name = "out",
                 .direction = Direction::out,
                 .max = max_ports,
                 .carries = "in",
                 .help = "One for each lane"}},
      .params =
          {{.name = "entries", .max = max_window_entries, .initial = 8, .help = "The size of each window"},
           {.name = "staging", .max = max_window_entries, .help = "The size of the FIFO before each window"},
           {.name = "width",
            .max = providers::max_issue_width,
            .initial = providers::max_issue_width,
            .help =
                "Most issues in an epoch, from all windows together; if given, it is also the rate of `out`"},
           {.name = "policy",
            .kind = policy,
            .choices = {"oldest", "in_order"},
            .help = "Whether a window issues its oldest ready token, or waits until its oldest is ready"},
           {.name = "reuse",
            .kind = policy,
            .choices = {"never", "generation", "cleared_on_admission"},
            .help =
                "How a tag stops being ready: never; when its top bit, 0 at first, differs from that of the "
                "last broadcast; or when a token that provides it is admitted"},
           {.name = "needs",
            .kind = field,
            .min = 0,
            .max = max_tag_list,
            .port = "in",
            .help = "Tags waited for, up to the first 0"},
           {.name = "provides",
            .kind = field,
            .min = 0,
            .max = max_tag_list,
            .port = "in",
            .help = "Tags broadcast, up to the first 0"},
           {.name = "after",
            .kind = field,
            .min = 0,
            .max = max_reorder_entries,
            .port = "in",
            .help = "Bit i waits for the token whose ticket is i + 1 lower"},
           {.name = "ticket",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "From `reorder`; needed by `after`",
            .derived = true}},
      .gauges = {{.name = "window", .per = "in", .capacity = "entries", .help = "Tokens in a lane's window"}},
      .waits_for = "the wakeup of something that its windows need",
      .relieved_by = "entries",
      .check = check_issue,
      .make_prebuilt = make_prebuilt<providers::Issue>,
      .storage_bytes =
          [](const BlockView& block) {
            return (Word{4} << block.number("needs.width")) + (Word{2} << block.number("ticket.width"));
          },
      .build = build_issue,
      .follow = follow_issue};
  return spec;
}

}  // namespace gfsim
