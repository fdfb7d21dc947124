#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "support/pipeline.h"
#include "support/sha256.h"
#include "traces/canonical_text.h"

namespace gfsim::pto {

// The hash of a `records` array. It costs more than the rest of reading, so other threads help with it.
class ContentHash {
 public:
  // Takes a record in RFC 8785 form, cut around the value of its sequence_id.
  void add(std::string_view head, std::uint64_t sequence, std::string_view tail) {
    constexpr std::size_t chunk_bytes = 250'000;
    std::string& text = chunks_[hashing_.slot()];
    text += std::exchange(started_, true) ? ',' : '[';
    text += head;
    append_digits(text, sequence);
    text += tail;
    if (text.size() >= chunk_bytes) hashing_.push();
  }

  std::string finish() {
    chunks_[hashing_.slot()] += started_ ? "]" : "[]";
    hashing_.push();
    hashing_.finish();
    return "sha256:" + sha_.finish();
  }

 private:
  Sha256 sha_;
  bool started_ = false;
  std::array<std::string, 8> chunks_;
  PipelineRun hashing_{chunks_.size(), {[this](std::size_t slot) {
                         sha_.update(chunks_[slot]);
                         chunks_[slot].clear();
                       }}};
};

}  // namespace gfsim::pto
