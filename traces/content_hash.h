#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "support/relay.h"
#include "support/sha256.h"
#include "traces/canonical_text.h"

namespace gfsim::pto {

// The hash of a `records` array. It costs more than the rest of reading, so a long one gets its own thread,
// unless the caller keeps the text and passes it to `digest`.
class ContentHash {
 public:
  // These take a record in RFC 8785 form, cut around the value of its sequence_id.
  void spell(std::string& text, std::string_view head, std::uint64_t sequence, std::string_view tail) {
    text += std::exchange(started_, true) ? ',' : '[';
    text += head;
    append_digits(text, sequence);
    text += tail;
  }
  void add(std::string_view head, std::uint64_t sequence, std::string_view tail) {
    constexpr std::size_t chunk_bytes = 250'000;
    spell(chunks_.next(), head, sequence, tail);
    if (chunks_.next().size() >= chunk_bytes) chunks_.send();
  }

  void digest(std::string_view text) { sha_.update(text); }

  std::string finish() {
    chunks_.next() += started_ ? "]" : "[]";
    chunks_.send();
    chunks_.finish();
    return "sha256:" + sha_.finish();
  }

 private:
  Sha256 sha_;
  bool started_ = false;
  Relay<std::string> chunks_{[this](std::string& chunk) {
    digest(chunk);
    chunk.clear();
  }};
};

}  // namespace gfsim::pto
