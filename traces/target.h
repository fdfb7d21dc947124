// The chips that a PTO program is written for, and the sizes of their on-chip memories.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "traces/record.h"

namespace gfsim::pto {

enum class Target : std::uint8_t { a3, a5 };
constexpr std::string_view name_of(Target target) { return target == Target::a5 ? "a5" : "a3"; }

struct OnChipMemory {
  TileType type;
  std::string_view loc;  // its name in a program
  std::uint64_t a3_kib, a5_kib;
  std::uint64_t alignment;  // bytes

  constexpr std::uint64_t bytes(Target target) const {
    return (target == Target::a5 ? a5_kib : a3_kib) * 1024;
  }
};

// Each unit has its own. The sizes are those that the PTOAS compiler plans with.
inline constexpr auto on_chip_memories =
    std::to_array<OnChipMemory>({{TileType::vec, "vec", 192, 248, 32},
                                 {TileType::mat, "mat", 512, 512, 32},
                                 {TileType::left, "left", 64, 64, 512},
                                 {TileType::right, "right", 64, 64, 512},
                                 {TileType::acc, "acc", 128, 256, 512},
                                 {TileType::bias, "bias", 64, 64, 32},
                                 {TileType::scaling, "scaling", 192, 248, 32}});

// Null for a memory of no known size, such as Global.
constexpr const OnChipMemory* on_chip_memory(TileType type) {
  for (const OnChipMemory& memory : on_chip_memories) {
    if (memory.type == type) return &memory;
  }
  return nullptr;
}

}  // namespace gfsim::pto
