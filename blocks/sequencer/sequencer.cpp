#include "blocks/sequencer/sequencer.h"

#include <numeric>

#include "blocks/sequencer/provider.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

std::uint64_t total_of(const std::vector<std::uint64_t>& lanes) {
  return std::accumulate(lanes.begin(), lanes.end(), std::uint64_t{0});
}

void check_sequencer(const BlockView& block) {
  const std::uint64_t lanes = total_of(block.list("lanes"));
  block.require(block.list("lanes").size() == block.queues("in").size(),
                "give `lanes` a number for each input");
  block.require(block.queues("queued").size() == lanes && block.queues("queued") == block.queues("heads"),
                "give each lane one queue, which leads from `queued` to `heads`");
  block.require(block.number("in.rate") == 1 && block.number("queued.rate") == 1,
                "give its inputs, and the queues of its lanes, a rate of 1");
  block.require(block.field("gate_count").width <= 32 && block.field("await_count").width <= 32,
                "make `gate_count` and `await_count` at most 32 bits wide");
  const bool asks = block.field("asks").count != 0;
  block.require(block.queues("requests").size() == (asks ? 1 : 0) &&
                    block.queues("answers").size() == (asks ? 1 : 0) &&
                    block.expression("answered_price").results.size() == (asks ? 3 : 0),
                "give it all of `asks`, `answers` and the three results of `answered_price`, or none");
  block.require(
      !asks || (block.field("ticket").count != 0 && lanes - 1 <= low_bits(block.field("ticket").width)),
      "give it a `ticket` that is wide enough for the number of any lane");
}

void build_sequencer(BlockBuilder& block) {
  const Layout& layout = block.first().layout();
  const std::uint64_t lanes = total_of(block.list("lanes"));
  if (lanes > max_ports) block.refuse("give it at most 1,024 lanes in all");
  for (std::uint64_t lane = 0; lane < lanes; ++lane) {
    const Wire queue = block.output("queued", layout, 1);
    queue.change_shape({.depth = block.number("depth")});
    block.input("heads", queue);
  }
  block.output("out", layout, block.rate(block.wires("in").size()));
  for (const Wire& answers : block.wires("answers")) block.output("requests", layout, answers.shape().rate);
}

void follow_sequencer(Follower& block) {
  if (block.number("depth") != block.was.number("depth"))
    block.set_shape("queued", {.depth = block.number("depth")});
}

ParamSpec token_field(std::string_view name, std::string_view help, Word (*generated_max)(const BlockView&)) {
  return {.name = name, .kind = ParamKind::field, .port = "in", .help = help, .generated_max = generated_max};
}

ParamSpec optional_field(std::string_view name, std::string_view help) {
  return {.name = name, .kind = ParamKind::field, .min = 0, .port = "in", .help = help};
}

}  // namespace

const BlockSpec& sequencer_spec() {
  using enum ParamKind;
  constexpr auto zero = [](const BlockView&) { return Word{0}; };
  constexpr auto any_counter = [](const BlockView& block) { return block.number("counters") - 1; };
  constexpr auto short_price = [](const BlockView&) { return Word{255}; };
  static const BlockSpec spec{
      .kind = "sequencer",
      .provider = "Sequencer",
      .summary = "In-order lanes that run side by side, and wait for each other on shared counters.",
      .timing =
          "Each input sends its head to the queue of its lane, once the counter `gate` has reached "
          "`gate_count`. "
          "Then, lane by lane: the token that holds the lane ends; the oldest token that has ended, and "
          "whose "
          "latency is over, is pushed; and a free lane begins its head, once the counter `await` has reached "
          "`await_count`. A token that `asks` goes to `requests` as it begins, and holds the lane until at "
          "least "
          "a cycle after its answer. A token adds 1 to each counter in `posts` as it is pushed, which others "
          "see in the next cycle. Counters start at 0 and have 32 bits.",
      .ports = {{.name = "in", .max = max_ports, .marked = true, .help = "Each has lanes of its own"},
                {.name = "heads",
                 .max = max_ports,
                 .carries = "in",
                 .marked = true,
                 .help = "Set by the block: the other ends of `queued`"},
                {.name = "answers", .min = 0, .carries = "in", .help = "The requests, once served"},
                {.name = "queued",
                 .direction = Direction::out,
                 .max = max_ports,
                 .carries = "in",
                 .help = "Set by the block: the queue before each lane"},
                {.name = "requests",
                 .direction = Direction::out,
                 .min = 0,
                 .carries = "in",
                 .help = "Tokens that are served outside"},
                {.name = "out", .direction = Direction::out, .carries = "in", .help = "Completed tokens"}},
      .params =
          {{.name = "lanes", .kind = list, .max = max_ports, .help = "How many lanes each input has"},
           {.name = "depth", .max = 4096, .initial = 8, .help = "The size of the queue before each lane"},
           {.name = "in_flight",
            .max = 4096,
            .initial = 8,
            .help = "Most tokens of a lane that have begun and not been pushed"},
           {.name = "counters", .max = 1U << 20, .initial = 16, .help = "How many, counted from 0"},
           token_field("lane", "Which of its input's lanes a token goes to",
                       [](const BlockView& block) { return std::ranges::min(block.list("lanes")) - 1; }),
           token_field("gate", "The counter for which it holds up its input", any_counter),
           token_field("gate_count", "What that counter must reach", zero),
           token_field("await", "The counter for which it holds up its lane", any_counter),
           token_field("await_count", "What that counter must reach", zero),
           {.name = "posts",
            .kind = field,
            .min = 0,
            .max = 8,
            .port = "in",
            .help = "Counters that it adds to, up to the first 0",
            .generated_max = any_counter},
           optional_field("reason", "What `explain` calls its waits for counters"),
           optional_field("asks", "Not 0 if it is served outside"),
           optional_field("ticket", "Takes the number of its lane among all, which the answer must keep"),
           {.name = "price",
            .kind = expression,
            .min = 3,
            .max = 3,
            .port = "heads",
            .help = "Cycles in the lane, from 1 to 2^32 - 1; the latency after that, below 2^24; and what "
                    "`explain` "
                    "calls both",
            .generated_max = short_price},
           {.name = "answered_price",
            .kind = expression,
            .min = 0,
            .max = 3,
            .port = "answers",
            .help = "The same for a token that asked. Its cycles count from when it began"}},
      .gauges =
          {{.name = "busy", .per = "heads", .help = "From a token's beginning to its end", .is_lane = true},
           {.name = "flying",
            .per = "heads",
            .capacity = "in_flight",
            .help = "From a token's beginning to its push"}},
      .waits_for = "a counter",
      .check = check_sequencer,
      .make_prebuilt = make_prebuilt<providers::Sequencer>,
      .storage_bytes = [](const BlockView& block) { return block.number("counters") * 8 + (Word{1} << 19); },
      .build = build_sequencer,
      .follow = follow_sequencer};
  return spec;
}

}  // namespace gfsim
