// What reading the two formats has in common: a run of JSON objects, each of which is a record.
#pragma once

#include <tsl/robin_map.h>

#include "traces/read/json_cursor.h"
#include "traces/read/operation_decoder.h"
#include "traces/read/shapes/shape_recognizer.h"
#include "traces/reader.h"

namespace gfsim::pto {

class JsonReader : public Reader {
 public:
  explicit JsonReader(JsonCursor cursor);

  bool next(Batch& batch) final;
  const std::string& name() const final { return cursor_.file().name(); }
  double fraction_read() const final { return cursor_.file().fraction_read(); }
  std::vector<std::string> notes() const final;

 protected:
  // Moves to the next item of a list whose '[' has been read, or past its ']'.
  bool next_item();
  // Reads the value at the cursor. It lasts until the next is read.
  Json read_value();
  void expect_end();
  std::uint64_t records_read() const { return records_read_; }

  JsonCursor cursor_;
  Remarks remarks_;
  OperationDecoder operations_{remarks_};

 private:
  // Moves the cursor to the next record; false, having checked the rest of the input, if there is none.
  virtual bool find_record() = 0;
  virtual DecodedRecord decode(Json value) = 0;
  // Sees every record, decoded or recognized, with its text and its position within its block.
  virtual void admit(const DecodedRecord&, std::string_view, std::uint64_t) {}
  // Known once the first record is found.
  virtual bool is_hashed() const { return false; }

  void read_records(std::vector<Record>& records);
  void read_record(Record& record);
  const DecodedRecord& decode_in_full(std::string_view& text);
  Json parse_record(std::string_view& text);

  Json parse(std::string_view text);
  std::uint64_t& records_of(std::uint32_t block);
  bool storage_full() const;

  struct Storage {
    std::shared_ptr<Arena> lasting;  // what is learnt or remembered
    Arena passing;                   // what only one batch uses
  };

  std::shared_ptr<Storage> storage_;
  simdjson::dom::parser parser_;
  const bool recognizes_shapes_ = ShapeRecognizer::is_enabled();
  std::optional<ShapeRecognizer> shapes_;
  DecodedRecord decoded_;
  tsl::robin_map<std::uint32_t, std::uint64_t> records_by_block_;
  std::pair<std::uint64_t, std::uint64_t*> latest_block_{UINT64_MAX, nullptr};
  std::uint64_t records_read_ = 0;
  bool in_list_ = false, ended_ = false;
};

std::unique_ptr<Reader> read_json_lines(JsonCursor cursor);
std::unique_ptr<Reader> read_canonical_document(JsonCursor cursor);

}  // namespace gfsim::pto
