// Four clients read through one cache, before a DRAM of limited bandwidth. A read of a line that is already
// on its way does not fetch it again: it waits for the first miss.
#pragma once

#include "blocks/catalog.h"

namespace gfsim::examples {

struct CacheRead : Payload {
  explicit CacheRead(std::string name = "CacheRead") : Payload(std::move(name)) {}
  NamedField address = add("address", 14);
};

struct LineRead : CacheRead {
  LineRead() : CacheRead("LineRead") {}
  NamedField client = add("client", 2), line = add("line", 9);  // lines count from 1, as `issue` wants
  NamedField present = add("present", 1), filled = add("filled", 1);
  NamedField hit = add("hit", 1), merged = add("merged", 1), miss = add("miss", 1);
  NamedField awaits = add("awaits", 9), fetches = add("fetches", 9);
};

inline void shared_cache(const System& system) {
  constexpr Word clients = 4, line_bytes = 64;
  const auto find_line = [](auto read, auto client) {
    const auto line = read[&CacheRead::address] / line_bytes + 1;
    return read.as(LineRead()).with(&LineRead::client, client).with(&LineRead::line, line);
  };
  const auto classify = [](auto read) {
    const auto miss = read[&LineRead::present] == 0, hit = read[&LineRead::filled];
    const auto merged = (miss | hit) == 0, line = read[&LineRead::line];
    const auto counted =
        read.with(&LineRead::hit, hit).with(&LineRead::merged, merged).with(&LineRead::miss, miss);
    return counted.with(&LineRead::awaits, merged * line).with(&LineRead::fetches, miss * line);
  };
  const auto client = [&](Word i) { return system.scope("client" + std::to_string(i)); };

  Streams<LineRead> reads;
  for (Word i = 0; i < clients; ++i)
    reads.push_back(compute(client(i), source<CacheRead>(client(i)), find_line, i));

  // A miss takes its line's entry at once, and the fill marks the entry as filled.
  const auto fills = feedback<LineRead>(system), wakeups = feedback<LineRead>(system);
  const auto looked_up = table(system, merge(system, reads), fills,
                               {.name = "cache",
                                .entries = 128,
                                .key = &LineRead::line,
                                .value = &LineRead::filled,
                                .write_key = &LineRead::line,
                                .write_value = &LineRead::miss,
                                .ways = 4,
                                .hit = &LineRead::present,
                                .allocate = "reads"});
  const auto classified = compute(system, looked_up, classify).named("classified");
  const auto by_hit = route(system, classified, {.by = &LineRead::hit});
  const auto released = issue<LineRead>(system, {by_hit[0]}, {wakeups},
                                        {.name = "misses",
                                         .needs = &LineRead::awaits,
                                         .provides = &LineRead::fetches,
                                         .reuse = "cleared_on_admission"});
  const auto by_miss = route(system, released[0], {.by = &LineRead::miss});

  const Var bandwidth = Var::constant("dram.bytes_per_cycle", 8, 1, line_bytes);
  const auto fetched = fork(system,
                            engine(system, by_miss[1],
                                   {.name = "dram",
                                    .price = ceil_div(Var(line_bytes), bandwidth),
                                    .latency = Var::constant("dram.latency", 100)}),
                            {.outputs = 3});
  fills.connect(fetched[0]);
  wakeups.connect(fetched[1]);

  const auto answers = merge(system, {by_hit[1], by_miss[0], fetched[2]});
  const auto to_clients = route(system, answers, {.by = &LineRead::client, .outputs = clients});
  for (Word i = 0; i < clients; ++i) sink(client(i), to_clients[i]);
  for (const char* field : {"hit", "merged", "miss"})
    system.description().totals.push_back({.name = field, .queues = {classified.name()}, .field = field});
}

}  // namespace gfsim::examples
