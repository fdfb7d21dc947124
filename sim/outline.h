// A graph's description with its defaults filled in, and its names turned into positions.
#pragma once

#include <optional>

#include "sim/graph.h"
#include "sim/observer.h"

namespace gfsim {

inline constexpr std::uint16_t no_lane = UINT16_MAX;

struct Outline {
  struct Stage {
    std::string name;
    char letter = ' ';
    Transfer transfer = Transfer::push;
    std::vector<std::size_t> queues;
    std::string counted_by = {};
  };
  struct Lane {
    std::string name, kind, core;
    std::uint16_t number = 0;  // within its kind and core
    std::size_t gauge = 0;
    std::optional<std::size_t> window = {}, queue = {};
  };

  // A name that the graph lacks is an Error.
  explicit Outline(const Graph& graph);

  std::optional<std::size_t> stage_named(std::string_view name) const;

  // By default: `enter` at the sources, `start` and `complete` at the engines, and `leave` at the sinks.
  std::vector<Stage> stages;
  std::optional<std::size_t> executing;  // the stage whose letter is X
  std::vector<Lane> lanes;               // by default, those of the engines
  std::vector<std::string> kinds;        // of the lanes, each once, in their order
  std::vector<std::string> labels;       // of each gauge, and then of each queue
  // The source blocks: core by core as described, and otherwise in the order of their paths.
  std::vector<std::size_t> sources;
};

}  // namespace gfsim
