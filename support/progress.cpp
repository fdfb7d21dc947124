#include "support/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace gfsim {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

Progress::Progress()
    : next_(steady_clock::now() + milliseconds(500)),
      on_terminal_(terminal_ != nullptr || ::isatty(STDERR_FILENO) != 0) {}

void Progress::update(std::uint64_t count, std::string_view unit, double fraction) {
  if (!on_terminal_ || steady_clock::now() < next_) return;
  next_ = steady_clock::now() + milliseconds(100);
  shown_ = true;
  const std::string share = fraction > 0 ? fmt::format(" ({:.0f}%)", 100 * fraction) : "";
  show(fmt::format("{} {}{}", count, unit, share));
}

void Progress::clear() {
  if (std::exchange(shown_, false)) show("");
}

void Progress::show(std::string_view line) const {
  if (terminal_ != nullptr) return terminal_->show_progress(line);
  std::fputs(fmt::format("\r{}\033[K", line).c_str(), stderr);
}

}  // namespace gfsim
