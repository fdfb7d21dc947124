#pragma once

#include <cstdio>

#include "cli/command.h"
#include "reports/summary.h"

namespace gfsim::cli {

// These tell the user who waits for what.
inline Exit report_deadlock(const Deadlock& deadlock) {
  std::fputs(("gfsim: " + deadlock.text()).c_str(), stderr);
  return Exit::deadlock;
}

inline Exit report_deadlock(const davinci::RunResult& result) {
  std::fputs(("gfsim: " + deadlock_text(result)).c_str(), stderr);
  return Exit::deadlock;
}

}  // namespace gfsim::cli
