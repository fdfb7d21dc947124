// JSON Lines, and what people make of it: pretty-printed records, or one array of them.
#include <functional>
#include <limits>

#include "traces/read/json_reader.h"

namespace gfsim::pto {
namespace {

class LinesReader final : public JsonReader {
 public:
  explicit LinesReader(JsonCursor cursor) : JsonReader(std::move(cursor)), is_array_(cursor_.accept('[')) {}

 private:
  bool find_record() override {
    if (is_array_) {
      if (next_item()) return true;
      expect_end();
    }
    if (cursor_.skip_space() && cursor_.buffered().front() == '{') return true;
    // Files that were joined with `cat` may each have brought a byte-order mark.
    if (cursor_.accept('\xef') && !(cursor_.accept('\xbb') && cursor_.accept('\xbf'))) {
      cursor_.fail_expecting("a record");
    }
    return cursor_.skip_space();
  }

  DecodedRecord decode(Json value) override {
    enum : std::size_t { sequence_key = first_own_key, opcode_key, source_key };
    const Fields fields(value, line_keys, &remarks_);
    DecodedRecord record;
    operations_.decode(fields.get(opcode_key, as_opcode), fields, record);
    if (fields.has(source_key) && !fields.get(source_key, std::mem_fn(&Json::is_object))) {
      remarks_.add("a 'source' that is no object is ignored");
    } else if (fields.has(source_key)) {
      Annotations annotations;
      fields.get(source_key, [&](Json object) { operations_.decode_source(object, annotations); });
      annotate(record, annotations, {}, operations_.arena());
    }
    if (fields.has(sequence_key)) {
      record.sequence = fields.get(sequence_key, whole_up_to(std::numeric_limits<std::uint64_t>::max()));
    }
    return record;
  }

  bool is_array_;
};

}  // namespace

std::unique_ptr<Reader> read_json_lines(JsonCursor cursor) {
  return std::make_unique<LinesReader>(std::move(cursor));
}

}  // namespace gfsim::pto
