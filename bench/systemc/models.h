// What both simulators are given, and what they must both give back.
#pragma once

#include <chrono>

#include "sim/machine.h"
#include "support/mix.h"

namespace gfsim::bench {

enum class Model : std::uint8_t {
  pipeline,   // ten stages that each compute, with a queue after each
  amplifier,  // the first_pipeline example: one computation and ten stages of delay
  crossbar    // the banked_memory example
};
inline constexpr Word pipeline_stages = 10;

// Every model's tokens fit in a word, whose low bits are its first field.
constexpr Word stimulus(std::uint64_t source, std::uint64_t index) { return mix(index * 8 + source); }

struct Tally {
  // Sinks that take a token in the same cycle may do so in any order.
  void take(Time cycle, Word value) {
    ++tokens;
    checksum += (value + 1) * (2 * cycle + 1);
    cycles = cycle + 1;
  }

  // Of the simulation alone, without elaborating or compiling.
  template <class Simulate>
  void time(Simulate simulate) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t cpu_start = std::clock();
    simulate();
    cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::uint64_t tokens = 0, checksum = 0;
  Time cycles = 0;
  double seconds = 0, cpu_seconds = 0;
};

// `tokens` for each source.
Tally run_on_gfsim(Model model, std::uint64_t tokens, const BackendChoice& backend);
Tally run_on_systemc(Model model, std::uint64_t tokens);

}  // namespace gfsim::bench
