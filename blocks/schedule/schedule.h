#pragma once

#include <algorithm>

#include "blocks/engine/engine.h"
#include "blocks/fork/fork.h"
#include "blocks/issue/issue.h"
#include "blocks/rename/rename.h"
#include "blocks/route/route.h"

namespace gfsim {

const BlockSpec& schedule_spec();

// Engines of one kind. Their queues are named `dispatched.<name><number>` and `issued.<name><number>`.
struct LaneGroup {
  std::string name;
  std::uint64_t lanes = 1;
};

template <class T>
struct ScheduleOptions {
  FieldOf<T> by;
  std::vector<LaneGroup> groups;
  FieldOf<T> reads, writes, after;
  Var price = 1;
  std::uint64_t tags = 64;
  std::uint64_t rename_width = 1, dispatch_width = 1;
  std::uint64_t window = 8, buffers = 8;
  std::string reuse = "generation";
  std::string tags_key;
};

// Runs tokens from a `reorder` out of order, and returns their completions for it. Give it a scope of its
// own.
template <class T>
Stream<T> schedule(const System& system, const Stream<T>& allocated, const Stream<RetiredRun>& released,
                   const ScheduleOptions<T>& options) {
  const std::uint64_t rename_width = options.rename_width, buffers = options.buffers;
  const auto renamed =
      rename(system, allocated, released,
             {options.tags, options.reads, options.writes, options.reuse == "generation", options.tags_key})
          .via({.depth = rename_width, .latency = 0, .rate = rename_width})
          .named("renamed");

  RouteOptions<T> routing{.by = options.by, .outputs = 0, .width = options.dispatch_width};
  for (const LaneGroup& group : options.groups) routing.groups.push_back(group.lanes);
  const Streams<T> dispatched = route(system, renamed, routing);

  const auto wakeup = feedback(system, allocated.payload());
  const Streams<T> issued = issue(system, dispatched, {wakeup},
                                  {.entries = options.window,
                                   .staging = buffers,
                                   .needs = options.reads,
                                   .provides = options.writes,
                                   .reuse = options.reuse,
                                   .after = options.after});
  std::size_t lane = 0;
  for (const LaneGroup& group : options.groups) {
    for (std::uint64_t number = 0; number < group.lanes && lane < issued.size(); ++number, ++lane) {
      const std::string name = group.name + std::to_string(number);
      const std::uint64_t rate = std::min(options.dispatch_width, buffers);
      dispatched[lane].via({.depth = buffers, .latency = 0, .rate = rate}).named("dispatched." + name);
      issued[lane].via({.depth = buffers, .latency = 0}).named("issued." + name);
    }
  }

  const auto completed = engine(system, issued, {.price = options.price})
                             .via({.depth = lane, .rate = lane, .refill = true})
                             .named("completed");
  const Streams<T> broadcast = fork(system, completed);
  wakeup.connect(broadcast[0].via({.depth = 1, .latency = 0, .rate = 1}).named("wakeup"));
  return broadcast[1].via({.depth = 2, .rate = 1}).named("done");
}

}  // namespace gfsim
