#pragma once

#include <chrono>
#include <string_view>

#include "support/console.h"

namespace gfsim {

// One line on standard error, rewritten in place. It shows only on a terminal, and only once a job is slow.
class Progress {
 public:
  Progress();
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // "1200000 records (35%)". A fraction of 0 is unknown.
  void update(std::uint64_t count, std::string_view unit, double fraction);
  void clear();

 private:
  void show(std::string_view line) const;

  Console* terminal_ = Console::current();
  std::chrono::steady_clock::time_point next_;
  bool on_terminal_, shown_ = false;
};

}  // namespace gfsim
