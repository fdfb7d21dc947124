// Consecutive instructions of a core, packed so that the page unpacks only those that it has to show.
// report/chunks.js reads what this writes.
#pragma once

#include "reports/html/highlights.h"
#include "reports/views/stages.h"

namespace gfsim {

struct InstructionChunk {
  // Fills in the rest from these three.
  void pack(const Highlights& highlights, const LaneIndex& lane_of);

  const RecordedCore* core;
  std::uint32_t first, last;

  Time begin = never, end = 0;  // the cycles in which it has something to draw
  std::string timing;           // what drawing needs
  std::string details;          // what only a click needs
};

}  // namespace gfsim
