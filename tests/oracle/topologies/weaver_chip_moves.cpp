// The blocks that whole chips are made of.
#include "tests/oracle/topologies/weaver.h"

namespace gfsim::test {

void Weaver::add_link() {
  const Thread in = take();
  leave(shaped(
      link(beside(in), in, {.bytes = "key", .bytes_per_cycle = 1 + below(90), .entries = any_size()})));
}

void Weaver::add_cache(bool with_fills) {
  Payload access = payload_.renamed("Access");
  for (const char* field : {"line", "lines", "size", "misses", "evicted", "age"}) access.add(field, 4);
  Threads inputs = take_alike(with_fills ? 2 : 1, false);
  for (Thread& in : inputs)
    in = rewritten(in, access, {{"line", in["key"]}, {"lines", in["at"] % 3}, {"size", in["data"] % 7}});
  const Thread out = shaped(cache(beside(inputs[0]), inputs[0],
                                  {.entries = 2 * any_size(),
                                   .capacity = 1 + below(30),
                                   .key = "line",
                                   .keys = "lines",
                                   .size = "size",
                                   .dirties = "flag",
                                   .misses = "misses",
                                   .written_back = "evicted",
                                   .age = one_in(4) ? "" : "age",
                                   .fills = with_fills ? std::optional(inputs[1]) : std::nullopt}));
  leave(rewritten(out, payload_, {{"data", out["data"] + out["misses"] + out["evicted"] * 5}}));
}

// Every token posts to counter 1, and waits for no more than the tokens before it on its input will post.
void Weaver::add_sequencer(bool asking) {
  Payload command = payload_.renamed("Command");
  for (const char* field : {"lane", "counter", "gate_count", "await_count", "ticket"}) command.add(field, 8);
  command.add("posts", 3, 2);
  Threads inputs = take_alike(1 + below(3), false);
  std::vector<std::uint64_t> lanes;
  for (Thread& in : inputs) {
    lanes.push_back(1 + below(3));
    const Thread counted = numbered(in, "at");
    const Var earlier = larger(counted["at"], Var(3)) - 3;
    in = shaped(rewritten(counted, command,
                          {{"lane", in["key"] % lanes.back()},
                           {"counter", 1},
                           {"gate_count", earlier},
                           {"await_count", earlier + in["flag"] * (earlier > 0) * 2},
                           {"posts", 1}}),
                1);
  }
  const System system = beside(inputs[0]);
  const auto answers = asking ? std::optional(feedback(system, command)) : std::nullopt;
  const SequencerPrice price{Var::field("key") % 5, Var::field("data") % 3 * (one_in(4) ? 35 : 2)};
  const Sequenced<Payload> out = sequencer(system, inputs,
                                           {.lanes = lanes,
                                            .depth = any_size(),
                                            .in_flight = any_size(),
                                            .counters = 2,
                                            .lane = "lane",
                                            .gate = "counter",
                                            .gate_count = "gate_count",
                                            .await = "counter",
                                            .await_count = "await_count",
                                            .posts = "posts",
                                            .price = price,
                                            .asks = asking ? "flag" : "",
                                            .ticket = asking ? "ticket" : "",
                                            .answers = answers,
                                            .answered_price = price});
  if (answers && out.requests)
    answers->connect(shaped(pipeline(system, shaped(*out.requests), {.stages = any_size()})));
  leave(rewritten(shaped(out.completed), payload_));
}

}  // namespace gfsim::test
