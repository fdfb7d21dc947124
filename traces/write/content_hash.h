#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "support/sha256.h"
#include "support/threads/pipeline.h"

namespace gfsim::pto {

// The hash of a `records` array. It costs more than the rest of reading, so other threads help with it.
class ContentHash {
 public:
  // Takes a record in RFC 8785 form.
  void add(std::string_view record) {
    constexpr std::size_t chunk_bytes = 250'000;
    std::string& text = chunks_[hashing_.slot()];
    text += std::exchange(started_, true) ? ',' : '[';
    text += record;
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
