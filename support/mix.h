#pragma once

#include <cstdint>

namespace gfsim {

inline constexpr std::uint64_t mix_step = 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio

// Scrambles a word one to one (the SplitMix64 step), the same on every machine.
constexpr std::uint64_t mix(std::uint64_t word) {
  word += mix_step;
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return word ^ (word >> 31);
}

}  // namespace gfsim
