#include "traces/read/json_reader.h"

#include <fmt/format.h>

#include "support/error.h"

namespace gfsim::pto {
namespace {

static_assert(JsonCursor::padding >= simdjson::SIMDJSON_PADDING);
constexpr std::size_t records_per_batch = 1024;
constexpr std::size_t lasting_bytes = std::size_t{12} << 20;
// What a batch brings stays in the processor's second-level cache.
constexpr std::size_t passing_bytes = std::size_t{1} << 18;

}  // namespace

JsonReader::JsonReader(JsonCursor cursor) : cursor_(std::move(cursor)) {
  if (parser_.allocate(4096, max_nesting + 1) != simdjson::SUCCESS) throw std::bad_alloc();
}

bool JsonReader::next(Batch& batch) {
  batch.records.clear();
  if (storage_full()) {
    shapes_.reset();
    operations_.start_afresh();
  }
  batch.storage.reset();
  if (!storage_ || storage_->passing.bytes() > 0 || storage_->lasting != operations_.lasting()) {
    storage_.reset();
    storage_ = std::make_shared<Storage>();
    storage_->lasting = operations_.lasting();
  }
  batch.storage = storage_;
  try {
    read_records(batch.records);
  } catch (const FieldError& error) {
    cursor_.fail(error.message());
  }
  if (records_read_ == 0) throw Error(name() + " holds no records");
  return !batch.records.empty();
}

std::vector<std::string> JsonReader::notes() const {
  std::vector<std::string> notes;
  for (const std::string& remark : remarks_.all()) notes.push_back(name() + ": " + remark);
  return notes;
}

bool JsonReader::next_item() {
  in_list_ = true;
  if (records_read_ > 0 && !cursor_.accept(',')) {
    cursor_.expect(']', "',' or ']' after a record");
    return false;
  }
  if (records_read_ == 0 && cursor_.accept(']')) return false;
  if (!cursor_.skip_space()) cursor_.fail_expecting("a record");
  return true;
}

Json JsonReader::read_value() {
  const std::string_view text = cursor_.value();
  const Json value = parse(text);
  cursor_.advance(text, count_newlines(text));
  return value;
}

void JsonReader::expect_end() {
  if (cursor_.skip_space()) cursor_.fail_expecting("the end of the file");
}

void JsonReader::read_records(std::vector<Record>& records) {
  while (!ended_ && records.size() < records_per_batch && !storage_full() &&
         storage_->passing.bytes() < passing_bytes) {
    ended_ = !find_record();
    try {
      if (!ended_) read_record(records.emplace_back());
    } catch (FieldError& error) {
      // A whole list is often one line, which alone would not say where the fault is.
      if (in_list_) error.prepend(fmt::format("records[{}]", records_read_));
      throw;
    }
  }
}

// Cuts `text` to the record that it starts with.
const DecodedRecord& JsonReader::decode_in_full(std::string_view& text) {
  const Json value = parse_record(text);
  operations_.decode_into(storage_->passing);
  decoded_ = decode(value);
  decoded_.newlines = count_newlines(text);
  if (decoded_.respelt == text) decoded_.respelt = {};
  if (recognizes_shapes_ && decoded_.respelt.empty()) {
    if (!shapes_) shapes_.emplace(format(), is_hashed(), *operations_.lasting());
    shapes_->learn(text, decoded_);
  }
  return decoded_;
}

[[gnu::always_inline]] inline void JsonReader::read_record(Record& record) {
  std::string_view text = cursor_.ahead();
  const DecodedRecord* const recognized = shapes_ ? shapes_->recognize(text, storage_->passing) : nullptr;
  const DecodedRecord& decoded = recognized != nullptr ? *recognized : decode_in_full(text);
  const std::uint64_t position = records_of(decoded.block)++;
  record = {decoded.operation, decoded.annotations, decoded.sequence.value_or(position),
            cursor_.line(),    decoded.block,       decoded.program_line};
  admit(decoded, text, position);
  cursor_.advance(text, decoded.newlines);
  ++records_read_;
}

// Parses the record at the cursor, and makes `text` its text.
Json JsonReader::parse_record(std::string_view& text) {
  if (!cursor_.buffered().starts_with('{')) cursor_.fail_expecting("a record, which starts with '{'");
  text = cursor_.likely_record();
  Json value;
  if (parser_.parse(text.data(), text.size(), false).get(value) == simdjson::SUCCESS) return value;
  return parse(text = cursor_.value());
}

Json JsonReader::parse(std::string_view text) {
  Json value;
  auto code = parser_.parse(text.data(), text.size(), false).get(value);
  if (code == simdjson::NUMBER_ERROR) code = parser_.parse(with_long_integers_as_reals(text)).get(value);
  if (code != simdjson::SUCCESS) {
    throw FieldError(
        fmt::format("what starts here {}: {}", describe_json_error(code), excerpt(cursor_.buffered())));
  }
  return value;
}

inline std::uint64_t& JsonReader::records_of(std::uint32_t block) {
  if (block == latest_block_.first) return *latest_block_.second;
  std::uint64_t& count = records_by_block_[block];
  if (records_by_block_.size() > max_blocks) {
    throw FieldError(
        fmt::format("block_idx: the trace has more than the limit of {} blocks (cores)", max_blocks));
  }
  latest_block_ = {block, &count};
  return count;
}

bool JsonReader::storage_full() const {
  return operations_.lasting()->bytes() + (shapes_ ? shapes_->bytes() : 0) >= lasting_bytes;
}

}  // namespace gfsim::pto
