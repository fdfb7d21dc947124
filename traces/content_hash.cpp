#include "traces/content_hash.h"

#include <utility>

#include "traces/canonical_text.h"

namespace gfsim::pto {

void ContentHash::add(std::string_view head, std::uint64_t sequence, std::string_view tail) {
  constexpr std::size_t chunk_bytes = 250'000;
  std::string& chunk = chunks_[filled_ % chunks_.size()];
  chunk += std::exchange(started_, true) ? ',' : '[';
  chunk += head;
  append_digits(chunk, sequence);
  chunk += tail;
  if (chunk.size() >= chunk_bytes) hand_over();
}

std::string ContentHash::finish() {
  drain();
  return "sha256:" + sha_.update(chunks_[filled_ % chunks_.size()]).update(started_ ? "]" : "[]").finish();
}

void ContentHash::hand_over() {
  if (!worker_.joinable()) worker_ = std::thread([this] { hash_chunks(); });
  std::unique_lock lock(mutex_);
  ++filled_;
  changed_.notify_one();
  changed_.wait(lock, [&] { return filled_ - hashed_ < chunks_.size(); });
}

void ContentHash::hash_chunks() {
  for (std::unique_lock lock(mutex_);; ++hashed_, changed_.notify_one()) {
    changed_.wait(lock, [&] { return hashed_ < filled_ || ended_; });
    if (hashed_ == filled_) return;
    std::string& chunk = chunks_[hashed_ % chunks_.size()];
    lock.unlock();
    sha_.update(chunk);
    chunk.clear();
    lock.lock();
  }
}

void ContentHash::drain() {
  if (!worker_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
  }
  changed_.notify_one();
  worker_.join();
}

}  // namespace gfsim::pto
