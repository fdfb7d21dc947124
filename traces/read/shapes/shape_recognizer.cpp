#include "traces/read/shapes/shape_recognizer.h"

#include <cstdlib>

namespace gfsim::pto {

bool ShapeRecognizer::is_enabled() {
  const char* const choice = std::getenv("GFSIM_SHAPE_RECOGNIZER");
  return choice == nullptr || std::string_view(choice) != "off";
}

const DecodedRecord* ShapeRecognizer::scan(std::string_view& text, Arena& arena) {
  const bool scanned = scanner_.scan(text, arena);
  // The same dependencies would mean other distances further on.

  if (!scanned || memo_.paused() || !scanner_.record().dependencies.empty()) {
    memo_.pass();
    return scanned ? &scanner_.record() : nullptr;
  }
  if (const DecodedRecord* const found = memo_.find(text, scanner_.labels())) return found;
  // What is remembered must outlive the batch, so it is read once more.
  if (memo_.worth_remembering() && scanner_.scan(text, lasting_))
    memo_.remember(text, scanner_.labels(), scanner_.record());
  return &scanner_.record();
}

}  // namespace gfsim::pto
