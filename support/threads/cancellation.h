// Stopping a long library call from outside, as Ctrl-C in Python must.
#pragma once

#include <functional>
#include <memory>

namespace gfsim {

// While one exists, library calls made on its thread call `poll` there, about twenty times a second. To
// cancel the call, `poll` throws: every thread that works for the call stops, and the call throws the same.
class CancellationScope {
 public:
  struct State;

  explicit CancellationScope(std::function<void()> poll);
  // Joins the scope of another thread, to do work for it.
  explicit CancellationScope(std::shared_ptr<State> state);
  ~CancellationScope();
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;

  // Null outside every scope.
  static const std::shared_ptr<State>& current();

 private:
  std::shared_ptr<State> outer_;
};

// Reading a file, parallel loops and pipelines do this by themselves. Any other long loop should, now and
// then.
void throw_if_cancelled();
// For a thread that cannot stop yet. The others see what `poll` has thrown.
void poll_for_cancellation();

}  // namespace gfsim
