// Hands items, in order, to a second thread. A few items go round, so their memory is reused.
#pragma once

#include <array>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>

#include "support/threads.h"

namespace gfsim {

template <class Item, std::size_t Items = 8>
class Relay {
 public:
  explicit Relay(std::function<void(Item&)> consume) : consume_(std::move(consume)) {}
  ~Relay() { stop(State::abandoned); }
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  // The item to fill before `send`, as the consumer last left it.
  Item& next() { return items_[sent_ % Items]; }

  // Waits if the consumer is far behind. What the consumer throws is thrown here, or from `finish`.
  void send() {
    std::unique_lock lock(mutex_);
    // A job of one item is not worth a thread.
    if (++sent_ == 2) worker_ = start_thread([this] { work(); });
    changed_.notify_one();
    changed_.wait(lock, [&] { return sent_ - consumed_ < Items || failure_; });
    if (failure_) std::rethrow_exception(failure_);
  }

  void finish() {
    stop(State::closed);
    work();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  enum class State : unsigned char { open, closed, abandoned };

  void stop(State state) {
    {
      const std::lock_guard lock(mutex_);
      state_ = state;
    }
    changed_.notify_one();
    if (worker_.joinable()) worker_.join();
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (!failure_) {
      changed_.wait(lock, [&] { return consumed_ < sent_ || state_ != State::open; });
      if (consumed_ == sent_ || state_ == State::abandoned) return;
      lock.unlock();
      std::exception_ptr failure;
      try {
        consume_(items_[consumed_ % Items]);
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      failure_ = failure;
      ++consumed_;
      changed_.notify_one();
    }
  }

  std::function<void(Item&)> consume_;
  std::array<Item, Items> items_;
  std::size_t sent_ = 0, consumed_ = 0;
  State state_ = State::open;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::jthread worker_;
};

}  // namespace gfsim
