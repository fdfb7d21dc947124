#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "support/relay.h"
#include "support/sha256.h"
#include "traces/canonical_text.h"

namespace gfsim::pto {

// The hash of a `records` array. It costs more than the rest of reading, so a long one gets its own thread.
class ContentHash {
 public:
  ContentHash() { chunks_.next() = "["; }

  // Takes a record in RFC 8785 form, cut around the value of its sequence_id.
  void add(std::string_view head, std::uint64_t sequence, std::string_view tail) {
    constexpr std::size_t chunk_bytes = 250'000;
    std::string& chunk = chunks_.next();
    if (std::exchange(started_, true)) chunk += ',';
    chunk += head;
    append_digits(chunk, sequence);
    chunk += tail;
    if (chunk.size() >= chunk_bytes) chunks_.send();
  }

  std::string finish() {
    chunks_.next() += ']';
    chunks_.send();
    chunks_.finish();
    return "sha256:" + sha_.finish();
  }

 private:
  Sha256 sha_;
  bool started_ = false;
  Relay<std::string> chunks_{[this](std::string& chunk) {
    sha_.update(chunk);
    chunk.clear();
  }};
};

}  // namespace gfsim::pto
