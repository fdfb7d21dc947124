#include "tests/oracle/topologies/weaver.h"

namespace gfsim::test {

void Weaver::add_held_source() {
  const auto hold = shaped(source<Hold>(system_));
  leave(shaped(source(system_, payload_, {.not_before = "at", .hold = hold})));
}

void Weaver::add_compute() {
  const Thread in = take();
  const Updates updates{{"data", any_value(3)}, {"key", any_value(2)}, {"flag", any_value(1)}};
  leave(observe(system_, rewritten(in, payload_, updates)));
}

void Weaver::add_pipeline() {
  const Thread in = take();
  leave(shaped(pipeline(beside(in), in, {.stages = any_size()})));
}

void Weaver::add_queue() {
  const Thread in = take();
  leave(buffered(in, any_rate()));
}

void Weaver::add_cdc() {
  const Thread in = take();
  const System other = system_.clock(1 + below(6));
  leave(shaped(cdc(other, in, {.depth = any_size(), .stages = 1 + below(3)})));
}

void Weaver::add_fork() {
  const Thread in = take();
  leave_shaped(fork(beside(in), in, {.outputs = 1 + below(3)}));
}

void Weaver::add_route() {
  std::vector<std::uint64_t> groups(1 + below(2));
  for (std::uint64_t& size : groups) size = 1 + below(3);
  const Thread in = limited(take(), groups.size());
  leave_shaped(route(
      beside(in), in,
      {.by = "key", .groups = groups, .width = any_rate(), .policy = any_choice(route_spec(), "policy")}));
}

void Weaver::add_merge() {
  const Threads inputs = take_alike(1 + below(4), true);
  leave(shaped(merge(beside(inputs[0]), inputs, {.policy = any_policy()})));
}

void Weaver::add_crossbar() {
  const std::uint64_t outputs = 1 + below(3), rate = any_rate();
  Threads inputs = take_alike(1 + below(3), false);
  for (Thread& in : inputs) in = shaped(limited(in, outputs), rate);
  leave_shaped(
      crossbar(beside(inputs[0]), inputs, {.by = "key", .outputs = outputs, .policy = any_policy()}));
}

void Weaver::add_join() {
  Threads inputs = take_alike(1 + below(3), false);
  Payload small("Small");
  small.add("data", 5);
  if (inputs.size() > 1 && one_in(2)) inputs.back() = rewritten(inputs.back(), small);
  const Thread tuples = shaped(join(beside(inputs[0]), std::vector<Wire>(inputs.begin(), inputs.end())));
  leave(rewritten(tuples, payload_,
                  {{"key", tuples["in0_key"]},
                   {"flag", tuples["in0_flag"]},
                   {"data", tuples["in0_at"] + tuples[part_prefix(inputs.size() - 1) + "data"]}}));
}

void Weaver::add_barrier() {
  Threads inputs = take_alike(1 + below(3), false);
  Payload longer = payload_.renamed("Longer");
  longer.add("more", 50);
  const bool mixed = one_in(2);
  if (mixed) inputs[0] = rewritten(inputs[0], longer, {{"more", any_value(1)}});
  Threads outputs = barrier(beside(inputs[0]), inputs);
  for (const Thread& out : outputs) shaped(out);
  if (mixed) outputs[0] = rewritten(outputs[0], payload_);
  for (const Thread& out : outputs) leave(out);
}

void Weaver::add_adapts() {
  const std::uint64_t ratio = 1 + below(5);
  Payload wide("Wide");
  for (const NamedField& field : payload_.fields()) {
    const bool by_bits = field.count == 1 && field.width * ratio <= 64 && !one_in(3);
    wide.add(field.name, field.width * (by_bits ? ratio : 1), field.count * (by_bits ? 1 : ratio));
  }
  const Thread in = take();
  const Thread packed = shaped(adapt(beside(in), in, wide));
  leave(shaped(adapt(beside(in), packed, payload_)));
}

void Weaver::add_memory() {
  const std::uint64_t words = 1 + below(12);
  const std::uint64_t rate = any_rate();
  Threads ports = take_alike(one_in(2) ? 1 : 2, false);
  for (Thread& port : ports) port = shaped(limited(port, words), rate);
  leave_shaped(memory(beside(ports[0]), ports,
                      {.words = words,
                       .banks = any_size(),
                       .latency = any_size(),
                       .bank_cycles = 1 + below(3),
                       .address = "key",
                       .write = one_in(8) ? "" : "flag",
                       .data = "data",
                       .init = below(2),
                       .answer = any_choice(memory_spec(), "answer")}));
}

void Weaver::add_table() {
  const std::uint64_t ways = below(3), entries = any_size() * std::max<std::uint64_t>(ways, 1);
  const std::uint64_t keys = ways == 0 ? entries : 2 * entries;
  const Threads inputs = take_alike(2, false);
  const Threads ports{limited(inputs[0], keys), limited(inputs[1], keys)};
  leave(shaped(table(
      beside(ports[0]), ports[0], ports[1],
      {"", entries, "key", "data", "key", one_in(3) ? "flag" : "data", any_choice(table_spec(), "update"),
       one_in(2) ? "at" : "", ways, "flag", any_choice(table_spec(), "allocate")})));
}

// Gives each token its number.
Weaver::Thread Weaver::numbered(const Thread& in, const char* field) {
  const Thread one_key = rewritten(in, in.payload(), {{"key", 0}});
  return shaped(table(beside(in), one_key, {.entries = 1, .key = "key", .value = field, .update = "add"}));
}

void Weaver::add_keyed_reorder() {
  const Thread in = numbered(take());
  const std::uint64_t rate = any_rate();
  const Threads lanes = route(beside(in), in, {.outputs = 2, .policy = any_choice(route_spec(), "policy")});
  for (const Thread& lane : lanes) shaped(lane, rate);
  const Thread completed = shaped(engine(beside(in), lanes, {.price = in["at"] % 9}));
  leave(shaped(reorder(beside(in), completed, {.by = "data", .entries = any_size(), .width = any_rate()})));
}

void Weaver::add_window() {
  const Thread counted = numbered(take());
  const Var back = counted["at"] % 4 + 1;
  const Thread in = rewritten(counted, payload_,
                              {{"key", select(counted["data"] < back, ~Word{0}, counted["data"] - back)}});
  leave(shaped(schedule(beside(in), in,
                        {.by = "data",
                         .waits_for = "key",
                         .resource = "flag",
                         .price = in["at"] % 5,
                         .entries = any_size(),
                         .resources = 2})));
}

void Weaver::add_keyed_credit_loop() {
  const Thread in = limited(take(), 3);
  const auto returned = feedback(beside(in), payload_);
  const Thread sent = shaped(credit(beside(in), in, returned,
                                    {.credits = any_size(),
                                     .amount = "flag",
                                     .cost = "flag",
                                     .keys = 3,
                                     .key = "key",
                                     .return_key = "key",
                                     .surplus = any_choice(credit_spec(), "surplus")}));
  leave(tapped(delayed(sent), returned));
}

void Weaver::add_pipelined_engine() {
  const Thread in = take();
  leave(shaped(engine(beside(in), in,
                      {.price = any_value(1) % 4,
                       .latency = any_value(1) % (one_in(8) ? 80 : 6),
                       .lanes = any_rate(),
                       .in_flight = any_size()})));
}

// A load is a token that has not come back.
void Weaver::add_balanced_lanes() {
  Payload tagged = payload_.renamed("Tagged");
  tagged.add("id", 10);
  const Thread in = numbered(rewritten(take(), tagged), "id");
  const auto done = feedback(beside(in), tagged);
  const Threads lanes =
      route(beside(in), in, {.outputs = 3, .policy = "least_loaded", .done = done, .id = "id"});
  const Thread completed = shaped(engine(beside(in), lanes, {.price = in["at"] % 9}));
  leave(rewritten(tapped(completed, done), payload_));
}

void Weaver::add_pool_loop() {
  const Thread in = take();
  const auto returned = feedback(beside(in), payload_);
  const Thread tagged = shaped(pool(beside(in), in, returned, {.ids = any_size(), .id = "key"}));
  leave(tapped(delayed(tagged), returned));
}

void Weaver::add_credit_loop() {
  const bool by_amount = one_in(3);
  const Thread in = by_amount ? rewritten(take(), payload_, {{"key", 1}}) : take();
  const auto returned = feedback(beside(in), payload_);
  const Thread sent =
      shaped(credit(beside(in), in, returned, {.credits = any_size(), .amount = by_amount ? "key" : ""}));
  leave(tapped(delayed(sent), returned));
}

// Tokens go round until their key has run down. The credits keep the ring from filling up.
void Weaver::add_recirculation() {
  const Thread fresh = limited(take(), 4);
  const System ring = beside(fresh);
  const auto again = feedback(ring, payload_), finished = feedback(ring, payload_);
  const std::uint64_t rate = any_rate();
  const Thread admitted = shaped(credit(ring, fresh, finished, {.credits = 2}), rate);
  const Thread merged = shaped(merge(ring, Threads{again, admitted}, {.policy = any_policy()}));
  const Thread turned =
      rewritten(merged, payload_, {{"key", merged["key"] - 1}, {"flag", merged["key"] == 0}});
  const Threads ways = route(ring, turned, {.by = "flag"});
  again.connect(shaped(ways[0], rate));
  leave(tapped(shaped(ways[1], rate), finished));
}

void Weaver::add_engine() {
  const Threads lanes = take_alike(1 + below(3), true);
  const Var price = any_value(1);
  leave(shaped(engine(beside(lanes[0]), lanes, {.price = price % (one_in(8) ? 80 : 6)})));
}

void Weaver::add_issue_loop() {
  const std::uint64_t entries = any_size(), rate = any_rate(), issue_rate = any_rate();
  Payload ordered = payload_.renamed("Ordered");
  ordered.add("after", 1, 1 + below(entries));
  const Thread raw = take();
  const Thread in = rewritten(raw, ordered, {{"after", raw["data"]}});
  const System core = beside(in);
  const auto done = feedback(core, ordered), wakeup = feedback(core, ordered);
  const auto rob =
      reorder(core, in, done, {.entries = entries, .alloc_width = any_rate(), .width = any_rate()});
  sink(core, shaped(rob.retired));
  const Threads lanes = route(core, shaped(rob.allocated), {.by = "flag"});
  for (const Thread& lane : lanes) shaped(lane, rate);
  const Threads issued = issue(core, lanes, {wakeup},
                               {.entries = any_size(),
                                .staging = any_size(),
                                .after = "after",
                                .width = 1 + below(4),
                                .policy = any_choice(issue_spec(), "policy")});
  for (const Thread& lane : issued) shaped(lane, issue_rate);
  const Thread completed = shaped(engine(core, issued, {.price = in["key"] % 5}));
  leave(rewritten(tapped(tapped(completed, wakeup), done), payload_));
}

void Weaver::add_schedule_loop() {
  const std::uint64_t keys = 1 + below(4), tags = keys + 2 + below(5);
  Payload renamed = payload_.renamed("Renamed");
  renamed.add("reads", tag_bits(tags), 2);
  renamed.add("writes", tag_bits(tags), 1 + below(2));
  renamed.add("sizes", 3, renamed.at("writes").count);
  const Thread raw = take();
  const Thread in = rewritten(
      raw, renamed,
      {{"sizes", raw["at"]}, {"reads", raw["data"] % (keys + 1)}, {"writes", raw["key"] % (keys + 1)}});
  const System core = beside(in).scope("core" + std::to_string(random_() % 1000000));
  const auto done = feedback(core, renamed);
  const auto rob = reorder_in_runs(core, in, done,
                                   {.entries = any_size(),
                                    .alloc_width = any_rate(),
                                    .fault = "flag",
                                    .with_released = true,
                                    .width = any_size()});
  sink(core, shaped(rob.retired));
  const Thread allocated = shaped(rob.allocated);
  const Thread completed =
      schedule(core, allocated, shaped(*rob.released),
               {.by = "flag",
                .groups = {{"even", 1 + below(2)}, {"odd", 1}},
                .reads = "reads",
                .writes = "writes",
                .tags = tags,
                .rename_width = any_rate(),
                .dispatch_width = any_rate(),
                .window = any_size(),
                .buffers = any_size(),
                .reuse = one_in(3) ? "cleared_on_admission" : "generation",
                .dispatch_policy = any_choice(route_spec(), "policy"),
                .issue_policy = any_choice(issue_spec(), "policy"),
                .buses = any_rate(),
                .sizes = one_in(2) ? "sizes" : "",
                .bytes = 7 * (keys + 1)},
               [&](const Threads& issued) { return shaped(engine(core, issued, {.price = in["at"] % 7})); });
  leave(rewritten(tapped(completed, done), payload_));
}

}  // namespace gfsim::test
