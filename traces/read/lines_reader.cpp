// JSON Lines, and what people make of it: pretty-printed records, or one array of them.
#include <limits>

#include "traces/read/json_reader.h"

namespace gfsim::pto {
namespace {

class LinesReader final : public JsonReader {
 public:
  explicit LinesReader(JsonCursor cursor)
      : JsonReader(std::move(cursor),
                   operand_lists_and(
                       {{"sequence_id", Gap::sequence}, {"block_idx", Gap::block}, {"cycles", Gap::cycles}})),
        is_array_(cursor_.accept('[')) {}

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
    enum : std::size_t { sequence_key = block_idx_key + 1, opcode_key };
    static constexpr std::string_view keys[] = {"input_tiles", "scalar_inputs", "output_tiles", "fault",
                                                "block_idx",   "sequence_id",   "opcode"};
    const Fields fields(value, keys, &remarks_);
    DecodedRecord record{.operation = &operations_.decode(fields.get(opcode_key, as_opcode), fields)};
    record.block = block_of(fields);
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
