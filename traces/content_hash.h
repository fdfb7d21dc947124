#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "support/sha256.h"

namespace gfsim::pto {

// The hash of a `records` array. It costs more than the rest of reading, so a long one gets its own thread.
class ContentHash {
 public:
  ContentHash() = default;
  ~ContentHash() { drain(); }

  // Takes a record in RFC 8785 form, cut around the value of its sequence_id.
  void add(std::string_view head, std::uint64_t sequence, std::string_view tail);
  std::string finish();

 private:
  void hand_over();
  void hash_chunks();
  void drain();

  Sha256 sha_;
  std::array<std::string, 8> chunks_;  // a ring
  std::size_t filled_ = 0, hashed_ = 0;
  bool started_ = false, ended_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::thread worker_;
};

}  // namespace gfsim::pto
