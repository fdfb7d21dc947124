#pragma once

#include <array>
#include <cstdint>

namespace gfsim::pto {

// Tells, erring towards yes, whether a hash has come lately. What comes only once is not worth remembering.
class RecentHashes {
 public:
  bool seen_before(std::uint64_t hash) {
    std::uint64_t& word = words_[(hash >> 32) % words_.size()];
    const std::uint64_t mark = std::uint64_t{1} << (hash >> 58) | std::uint64_t{1} << (hash >> 52) % 64;
    if ((word & mark) == mark) return true;
    if (++marks_ % (8 * words_.size()) == 0) words_ = {};
    word |= mark;
    return false;
  }

 private:
  std::array<std::uint64_t, 4096> words_{};
  std::size_t marks_ = 0;
};

}  // namespace gfsim::pto
