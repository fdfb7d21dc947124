// An amplifier: scales each sample, clips it, and takes ten cycles to do so.
#pragma once

#include "blocks/catalog.h"

namespace gfsim::examples {

struct Sample : Payload {
  Sample() : Payload("Sample") {}
  NamedField level = add("level", 12), clipped = add("clipped", 1);
};

struct PipelineConfig {
  std::uint64_t width = 1;  // samples a cycle
  std::uint64_t stages = 10;
  Word gain = 3;
};

inline void first_pipeline(const System& system, const PipelineConfig& config = {}) {
  const auto amplify = [](auto sample, auto gain) {
    const auto level = sample[&Sample::level] * gain;
    return sample.with(&Sample::level, smaller(level, 4095)).with(&Sample::clipped, level > 4095);
  };
  const auto samples = source<Sample>(system, {.name = "samples", .rate = config.width});
  const auto scaled = compute(system, samples, amplify, Var::constant("gain", config.gain));
  const auto delayed = pipeline(system, observe(system, scaled, "scaled"), {.stages = config.stages});
  sink(system, delayed, "speaker");
}

}  // namespace gfsim::examples
