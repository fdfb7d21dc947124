// A run of any topology for Perfetto: a counter for each queue and gauge, a swimlane for each lane of each
// engine, and the transfers that each `observe` sees.
#pragma once

#include "reports/views/chrome_trace.h"

namespace gfsim {

class GraphPerfetto {
 public:
  explicit GraphPerfetto(TextSink& out, CycleRange cycles = {}) : trace_(out, cycles), cycles_(cycles) {}

  // Once, before the machine runs.
  void observe(Machine& machine);
  // `end` is one past the last tick of the run.
  Omissions finish(Time end);

 private:
  // A token starts when the lane pops it, and ends when it leaves the lane's gauge. Within an epoch those
  // two come in either order, so a lane can briefly hold a second.
  struct Swimlane final : LevelTap {
    Swimlane(GraphPerfetto& owner, ChromeTrace::Track track, std::string name)
        : owner(owner), track(std::move(track)), name(std::move(name)) {}
    void change(Time now, std::uint64_t entered, std::uint64_t left) override;
    void end_oldest(Time now, std::string_view more_args);

    GraphPerfetto& owner;
    ChromeTrace::Track track;
    std::string name;
    std::vector<std::pair<Time, std::string>> running;  // each one's start and fields
  };

  void add_swimlanes(Machine& machine, const BlockNode& engine);
  void add_transfers(Machine& machine, const std::string& name, std::size_t queue);

  ChromeTrace trace_;
  CycleRange cycles_;
  std::uint64_t occupancy_ = 0;  // the process of the counters
  std::deque<Swimlane> swimlanes_;
};

}  // namespace gfsim
