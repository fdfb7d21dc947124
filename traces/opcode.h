#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gfsim::pto {

enum class EngineKind : std::uint8_t { scalar, vec, cube, tma };
inline constexpr std::array<std::string_view, 4> engine_names{"scalar", "vec", "cube", "tma"};

enum class Opcode : std::uint8_t {
#define PTO_OPCODE(name, engine) name,
#include "traces/opcodes.def"
#undef PTO_OPCODE
};

struct OpcodeInfo {
  std::string_view name;
  EngineKind engine;
};

inline constexpr auto opcodes = std::to_array<OpcodeInfo>({
#define PTO_OPCODE(name, engine) {#name, EngineKind::engine},
#include "traces/opcodes.def"  // NOLINT(readability-duplicate-include): one table, expanded twice
#undef PTO_OPCODE
});

constexpr std::string_view name_of(Opcode opcode) { return opcodes[static_cast<std::size_t>(opcode)].name; }
constexpr std::string_view name_of(EngineKind kind) { return engine_names[static_cast<std::size_t>(kind)]; }
constexpr EngineKind engine_of(Opcode opcode) { return opcodes[static_cast<std::size_t>(opcode)].engine; }

// These read and write nothing, and the shapes of their operands are not used.
constexpr bool only_binds_addresses(Opcode opcode) {
  using enum Opcode;
  return opcode == TASSIGN || opcode == TALLOC || opcode == TFREE || opcode == TGET_SCALE_ADDR;
}

}  // namespace gfsim::pto
