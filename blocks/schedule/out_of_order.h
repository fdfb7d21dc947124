// The back end of an out-of-order core, from a rename, a route, an issue and a fork.
#pragma once

#include <algorithm>

#include "blocks/fork/fork.h"
#include "blocks/issue/issue.h"
#include "blocks/rename/rename.h"
#include "blocks/route/route.h"

namespace gfsim {

// Lanes of one kind. Their queues are named `dispatched.<name><number>` and `issued.<name><number>`.
struct LaneGroup {
  std::string name;
  std::uint64_t lanes = 1;
};

template <class T>
struct OutOfOrderOptions {
  FieldOf<T> by;
  std::vector<LaneGroup> groups;
  FieldOf<T> reads, writes, after;
  std::uint64_t tags = 64;
  std::uint64_t rename_width = 1, dispatch_width = 1;
  std::uint64_t window = 8, buffers = 8;  // a lane has three FIFOs of `buffers` entries
  std::string reuse = "generation";
  std::string tags_key;
  std::string dispatch_policy = "round_robin", issue_policy = "oldest";
  std::uint64_t buses = 1;  // completions that are broadcast in an epoch
  FieldOf<T> sizes;         // the bytes of each of `writes`
  std::uint64_t bytes = max_live_bytes;
  std::string bytes_key, window_key;
};

// Runs the tokens of a `reorder` out of order, and returns their completions for its `done`. The engines are
// the caller's: `execute` gets a stream for each lane, and returns one of completed tokens. A ready token
// reaches its lane in the epoch in which it came. Give it a scope of its own.
template <class T>
Stream<T> schedule(const System& system, const Stream<T>& allocated, const Stream<RetiredRun>& released,
                   const OutOfOrderOptions<T>& options, auto&& execute) {
  const std::uint64_t buffers = options.buffers, buses = options.buses;
  const auto at_once = [](std::uint64_t rate) {
    return QueueShape{.depth = rate, .latency = 0, .rate = rate};
  };
  const auto renamed = rename(system, allocated, released,
                              {options.tags, options.reads, options.writes, options.reuse == "generation",
                               options.tags_key, options.sizes, options.bytes, options.bytes_key})
                           .via(at_once(options.rename_width))
                           .named("renamed");

  RouteOptions<T> routing{
      .by = options.by, .width = options.dispatch_width, .policy = options.dispatch_policy};
  for (const LaneGroup& group : options.groups) routing.groups.push_back(group.lanes);
  std::optional<Feedback<T>> unloaded;
  if (options.dispatch_policy == "least_loaded") {
    routing.done = unloaded.emplace(feedback(system, allocated.payload()));
    routing.id = "ticket";
  }
  const Streams<T> dispatched = route(system, renamed, routing);

  const auto wakeup = feedback(system, allocated.payload());
  const Streams<T> issued = issue(system, dispatched, {wakeup},
                                  {.entries = options.window,
                                   .staging = buffers,
                                   .needs = options.reads,
                                   .provides = options.writes,
                                   .reuse = options.reuse,
                                   .after = options.after,
                                   .policy = options.issue_policy,
                                   .entries_key = options.window_key});
  std::size_t lane = 0;
  for (const LaneGroup& group : options.groups) {
    for (std::uint64_t number = 0; number < group.lanes; ++number, ++lane) {
      const std::string name = group.name + std::to_string(number);
      const std::uint64_t rate = std::min(options.dispatch_width, buffers);
      dispatched[lane].via({.depth = buffers, .latency = 0, .rate = rate}).named("dispatched." + name);
      issued[lane].via({.depth = buffers, .latency = 0}).named("issued." + name);
    }
  }

  const Stream<T> completed = execute(issued);
  const Streams<T> broadcast = fork(system, completed, {.outputs = unloaded ? 3U : 2U});
  wakeup.connect(broadcast[0].via(at_once(buses)).named("wakeup"));
  if (unloaded) unloaded->connect(broadcast[2].via(at_once(buses)).named("unloaded"));
  return broadcast[1].via({.depth = 2 * buses, .rate = buses}).named("done");
}

}  // namespace gfsim
