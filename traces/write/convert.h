#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/output.h"
#include "traces/reader.h"

namespace gfsim::pto {

struct Conversion {
  std::uint64_t records = 0;
  std::vector<std::string> notes;  // everything that was dropped or changed
};

// Dependencies and issue times are not written. They bear on timing, so they are an Error unless `lossy`.
Conversion convert_trace(Reader& reader, Format format, TextSink& out, bool lossy = false);

}  // namespace gfsim::pto
