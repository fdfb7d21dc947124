#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& pipeline_spec();

inline constexpr std::uint64_t max_stages = 1U << 16;

struct PipelineOptions {
  std::string name;
  std::uint64_t stages = 1;
};

// For blocks that are made of stages: an output that adds no latency.
void build_stages(BlockBuilder& block);
// Refuses stages that together could hold more tokens than the deepest queue.
void check_stages(const BlockView& block, std::string_view stage_count);

template <class T>
Stream<T> pipeline(const System& system, const Stream<T>& in, const PipelineOptions& options = {}) {
  BlockBuilder block = system.add(pipeline_spec(), options.name);
  return in.like(block.input("in", in).set("stages", options.stages).build().one());
}

}  // namespace gfsim
