// A kernel is a number of steps, each a function of its index alone, so that blocks can take turns.
#pragma once

#include <algorithm>

#include "traces/kernels/emitter.h"

namespace gfsim::pto::kernels {

// An extent that is gone through in pieces.
struct Tiling {
  Tiling(std::uint64_t whole, std::uint64_t largest) : extent(whole), piece(std::min(whole, largest)) {}

  std::uint64_t count() const { return (extent + piece - 1) / piece; }
  std::uint64_t start(std::uint64_t index) const { return index * piece; }
  std::uint64_t size(std::uint64_t index) const { return std::min(piece, extent - start(index)); }

  std::uint64_t extent, piece;
};

std::uint64_t row_steps(const Recipe& recipe);
void softmax_step(const Recipe& recipe, std::uint64_t step, Emitter& out);
void layernorm_step(const Recipe& recipe, std::uint64_t step, Emitter& out);

std::uint64_t gemm_steps(const Recipe& recipe);
void gemm_step(const Recipe& recipe, std::uint64_t step, Emitter& out);

std::uint64_t attention_steps(const Recipe& recipe);
void attention_step(const Recipe& recipe, std::uint64_t step, Emitter& out);

// Each step of these is one record.
void dense_step(const Recipe& recipe, std::uint64_t step, Emitter& out);
void mixed_step(const Recipe& recipe, std::uint64_t step, Emitter& out);
void wild_step(const Recipe& recipe, std::uint64_t step, Emitter& out);
void scattered_step(const Recipe& recipe, std::uint64_t step, Emitter& out);

}  // namespace gfsim::pto::kernels
