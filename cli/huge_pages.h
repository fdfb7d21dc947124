#pragma once

namespace gfsim::cli {

// For commands that hold a whole trace, which would otherwise spend a third of their time on page faults.
// It changes how the whole process allocates, so it is the program's to call and not a library's.
void prefer_huge_pages();

}  // namespace gfsim::cli
