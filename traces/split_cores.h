// The emitter gives both vector cores of a block one block_idx, and starts sequence_id again for the second.
#pragma once

#include <memory>

#include "traces/reader.h"

namespace gfsim::pto {

// Follows the sequence ids of one block.
class RestartDetector {
 public:
  // Whether the block's next id falls back to where its ids began.
  bool restarts_at(std::uint64_t sequence) {
    const bool restarts = sequence < previous_ && sequence <= lowest_;
    previous_ = sequence;
    lowest_ = std::min(lowest_, sequence);
    return restarts;
  }

 private:
  std::uint64_t previous_ = 0, lowest_ = ~std::uint64_t{0};
};

// The same records, with a new core wherever a block's ids restart. Cores are numbered as they appear.
std::unique_ptr<Reader> split_cores(std::unique_ptr<Reader> reader);

}  // namespace gfsim::pto
