// Payload layouts as packed structs.
#pragma once

#include "backends/rtl/verilog/source_file.h"
#include "sim/graph.h"

namespace gfsim::rtl {

// The width of a token on a wire. Wide ones are whole 32-bit words, which Verilator copies much faster.
constexpr std::uint64_t wire_bits(std::uint64_t payload_bits) {
  return payload_bits <= 64 ? payload_bits : (payload_bits + 31) / 32 * 32;
}

// What selects one element of a field from its struct: "opcode_f", "reads_f2" or "after_f[5]".
std::string member_of(const NamedField& field, std::size_t element);

struct PayloadPackage {
  explicit PayloadPackage(const Graph& graph);

  SourceFile file;
  std::vector<std::string> types;  // of each layout, with the package's name
};

}  // namespace gfsim::rtl
