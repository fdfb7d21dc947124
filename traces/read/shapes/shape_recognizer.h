// A short cut past the JSON parser and the decoder, for records that are shaped like earlier ones. It learns
// only from what those two have read, takes nothing that they would refuse, and gives what they would give.
#pragma once

#include "traces/read/shapes/record_memo.h"
#include "traces/read/shapes/record_scanner.h"

namespace gfsim::pto {

class ShapeRecognizer {
 public:
  // False if the environment has GFSIM_SHAPE_RECOGNIZER=off.
  static bool is_enabled();

  // As for RecordScanner.
  ShapeRecognizer(Format format, bool canonical, Arena& lasting)
      : scanner_(format, canonical, lasting), memo_(canonical), lasting_(lasting) {}

  // The record that `text` starts with, to which `text` is then cut, or null. It lasts until the next call,
  // and what it points to is in `arena` or the lasting one.
  const DecodedRecord* recognize(std::string_view& text, Arena& arena) {
    const DecodedRecord* const expected = memo_.expect(text);
    return expected != nullptr ? expected : scan(text, arena);
  }
  void learn(std::string_view text, const DecodedRecord& record) { scanner_.learn(text, record); }
  // What it holds beside the lasting arena.
  std::size_t bytes() const { return memo_.bytes(); }

 private:
  const DecodedRecord* scan(std::string_view& text, Arena& arena);

  RecordScanner scanner_;
  RecordMemo memo_;
  Arena& lasting_;
};

}  // namespace gfsim::pto
