#pragma once

#include <string_view>

namespace gfsim {

// While one exists, it gets what the commands of its thread would print, note and show as progress. This is
// how a notebook runs them.
class Console {
 public:
  Console() : outer_(current_) { current_ = this; }
  virtual ~Console() { current_ = outer_; }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  virtual void print(std::string_view text) = 0;
  virtual void note(std::string_view message) = 0;
  // From any thread. An empty line clears it.
  virtual void show_progress(std::string_view line) = 0;

  // Null if the standard streams are used.
  static Console* current() { return current_; }

 private:
  static inline thread_local Console* current_ = nullptr;
  Console* outer_;
};

}  // namespace gfsim
