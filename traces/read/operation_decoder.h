// Turns the JSON of an opcode and its operands into an Operation. Both formats spell them alike.
#pragma once

#include <memory>

#include "traces/read/decoded_record.h"
#include "traces/read/json_fields.h"
#include "traces/read/record_keys.h"
#include "traces/read/text_hash.h"
#include "traces/record.h"

namespace gfsim::pto {

Opcode as_opcode(Json value);
bool as_flag(Json value);
std::uint64_t as_id(Json value);

class OperationDecoder {
 public:
  explicit OperationDecoder(Remarks& remarks) : remarks_(remarks) {}

  // Gives `record` what the keys of OperationKey say.
  Operation& decode(Opcode opcode, const Fields& fields, DecodedRecord& record);
  void decode_source(Json value, Annotations& annotations);
  // Where what is decoded from now on lives, but for layouts.
  void decode_into(Arena& arena) { arena_ = &arena; }
  Arena& arena() const { return *arena_; }
  const std::shared_ptr<Arena>& lasting() const { return lasting_; }
  // Leaves what was decoded so far to those who still hold the lasting arena.
  void start_afresh();

 private:
  struct Layout {
    std::string_view text;
    LayoutTraits traits;
  };

  std::span<const Tile* const> tiles(Json list, std::size_t max_count, bool shapes_unused);
  void decode_tile(Json value, bool shape_unused, Tile& tile);
  std::span<const std::int64_t> shape(Json list, bool unused);
  Layout layout(Json value);
  std::span<const Scalar> scalars(Json list);
  Scalar decode_scalar(Json object);

  Remarks& remarks_;
  std::shared_ptr<Arena> lasting_ = std::make_shared<Arena>();
  Arena* arena_ = nullptr;
  TextMap<Layout> layouts_;
};

}  // namespace gfsim::pto
