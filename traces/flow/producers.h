// The instructions whose results each instruction of a core reads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "traces/record.h"

namespace gfsim::pto {

class Producers {
 public:
  Producers() = default;
  // The latest writers of the keys read count at any distance; other producers, within `horizon`.
  Producers(std::span<const Record> records, Semantics semantics, std::uint32_t horizon);

  // Appends the next instruction, from its Flow.
  using Numbers = std::span<const std::uint32_t>;
  void add(Numbers read_keys, Numbers write_keys, Numbers distances, std::uint32_t horizon);

  // Positions among the core's records, rising and distinct.
  std::span<const std::uint32_t> of(std::size_t position) const {
    if (position + 1 >= starts_.size()) return {};
    return std::span(positions_).subspan(starts_[position], starts_[position + 1] - starts_[position]);
  }

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<std::uint32_t> positions_, writer_of_key_;
};

}  // namespace gfsim::pto
