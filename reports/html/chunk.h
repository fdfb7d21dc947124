// Consecutive tokens of a block, packed so that the page unpacks only those that it has to show.
// report/chunks.js reads what this writes.
#pragma once

#include "reports/html/highlights.h"
#include "reports/views/selection.h"

namespace gfsim {

struct Chunk {
  // Fills in the rest from the next four.
  void pack(const Highlights& highlights);

  const SelectedCore* selected;
  std::uint32_t first, last;
  Time arrival;  // of its earliest token

  Time begin = never, end = 0;  // the cycles in which it has something to draw
  std::string timing = {};      // what drawing needs,
  std::string names = {};       // with what a search needs
  std::string details = {};     // what only a click needs
};

}  // namespace gfsim
