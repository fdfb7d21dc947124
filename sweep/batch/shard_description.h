// What a shard says of the sweep that it is part of, in one cell.
#pragma once

#include "sweep/study.h"

namespace gfsim::sweep {

// With the model's keys, for a merge that lacks the model, as it does that of a graph file.
std::string describe_shard(const Results& results, Shard shard, const std::string& identity);

struct ShardDescription {
  // Also takes what release 0.1.0 wrote, whose model is the first.
  static ShardDescription parse(const std::string& text, std::span<const ModelPtr> models);
  // With nameless traces and no kinds of lane.
  Study study() const { return {base, Space(axes, sample), std::vector<std::string>(traces)}; }

  Shard shard;
  std::string identity;
  Config base;
  std::size_t traces = 0;
  Sample sample = {};
  std::vector<Axis> axes = {};
  Caveats caveats = {};
};

// The keys that were given, as `--set` takes them. They make the same config of the defaults.
std::vector<std::string> given_assignments(const Config& config);

}  // namespace gfsim::sweep
