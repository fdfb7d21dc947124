#include "support/threads/cancellation.h"

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
#include <utility>

namespace gfsim {

struct CancellationScope::State {
  std::function<void()> poll;
  std::thread::id polling_thread = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_poll;
  std::exception_ptr reason;  // written once, before `cancelled`
  std::atomic<bool> cancelled = false;
};

namespace {
thread_local std::shared_ptr<CancellationScope::State> current_cancellation;
}  // namespace

CancellationScope::CancellationScope(std::function<void()> poll)
    : CancellationScope(std::make_shared<State>()) {
  current_cancellation->poll = std::move(poll);
}

CancellationScope::CancellationScope(std::shared_ptr<State> state)
    : outer_(std::exchange(current_cancellation, std::move(state))) {}

CancellationScope::~CancellationScope() { current_cancellation = std::move(outer_); }

const std::shared_ptr<CancellationScope::State>& CancellationScope::current() { return current_cancellation; }

void poll_for_cancellation() {
  CancellationScope::State* const state = current_cancellation.get();
  if (state == nullptr || state->cancelled || state->polling_thread != std::this_thread::get_id()) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < state->next_poll) return;
  state->next_poll = now + std::chrono::milliseconds(50);
  try {
    state->poll();
  } catch (...) {
    state->reason = std::current_exception();
    state->cancelled = true;
  }
}

void throw_if_cancelled() {
  poll_for_cancellation();
  if (current_cancellation && current_cancellation->cancelled)
    std::rethrow_exception(current_cancellation->reason);
}

}  // namespace gfsim
