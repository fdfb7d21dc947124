// Synthetic traces. The same recipe gives the same bytes on every machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/output.h"
#include "traces/reader.h"

namespace gfsim::pto {

// How on-chip tiles are addressed. Under standard semantics a kernel takes the same time in each dialect.
enum class Dialect : std::uint8_t { offsets, tile_types, host_pointers };

struct Recipe {
  // softmax, layernorm: rows x columns
  // gemm:               a rows x depth matrix times a depth x columns one, double-buffered
  // flash-attention:    `rows` queries and `columns` keys, with heads of size `depth`
  // random-dense:       tiny tiles, which leave no cycle idle
  // random-mixed:       common opcodes on tiles of everyday sizes (also called "random")
  // random-wild:        every opcode, dtype and memory, nested ranges, odd operand counts, faults
  // random-scattered:   host pointers, with a new address for nearly every write
  std::string kernel = "softmax";
  // Sizes are those of each block's share of the work; 0 is the kernel's default.
  std::uint64_t rows = 0, columns = 0, depth = 0;
  // Exactly this many in each block: a kernel runs again on fresh data until it has them. 0 is one run of a
  // kernel, or 1000 random records.
  std::uint64_t records = 0;
  std::uint64_t blocks = 1;
  std::uint64_t seed = 1;
  bool interleave = false;  // blocks take turns in the file
  Dialect dialect = Dialect::offsets;
  Format format = Format::json_lines;
};

std::vector<std::string> kernel_names();
// Returns the number of records. A recipe that makes no sense is an Error.
std::uint64_t generate_trace(const Recipe& recipe, TextSink& out);
std::string generate_trace(const Recipe& recipe);

}  // namespace gfsim::pto
