// Most new records are known parts put together in a known way. A record's text is a frame around its
// innermost objects, the operands; simdjson decodes each distinct frame and each distinct operand once.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "traces/read/operand_memo.h"
#include "traces/read/operation_decoder.h"
#include "traces/read/record_memo.h"

namespace gfsim::pto {

class RecordAssembler {
 public:
  // What sets a format apart.
  struct Rules {
    std::string lists;      // JSON pointer to the object that holds input_tiles and its fellows
    std::string idle_list;  // and to a list of objects that say nothing about the operation, if there is one
    // Whether an operand may be used with no more of the record being looked at.
    std::function<bool(Json operand, std::string_view text, bool idle)> allows;
  };

  RecordAssembler(OperationDecoder& operations, simdjson::dom::parser& parser, Rules rules)
      : operations_(operations), parser_(parser), rules_(std::move(rules)) {}

  // Makes `record` in `arena`, but for its labels. False if it must be decoded as a whole, as any bad one
  // must.
  bool assemble(const RecordPieces& pieces, Arena& arena, DecodedRecord& record);
  // Takes what the text decoded to, after `assemble` has failed on it.
  void learn(const RecordPieces& pieces, const DecodedRecord& record);
  // To be called when the decoder starts afresh.
  void clear();

 private:
  enum class Role : std::uint8_t { none, input, scalar, output, idle };
  struct Frame {
    DecodedRecord example;
    std::span<Role> roles;  // of the operands, in the order of the text
  };

  void cut_out_operands(std::string_view piece);
  bool find_roles(std::span<Role> roles);
  bool fill(const Frame& frame, Arena& arena, DecodedRecord& record);
  bool make_tile(std::string_view whole, bool shape_unused, Tile& tile);
  bool make_scalar(std::string_view whole, Arena& arena, Scalar& scalar);
  bool check_idle(std::string_view whole);
  bool parse_operand(std::string_view whole, bool idle, Json& json);

  OperationDecoder& operations_;
  simdjson::dom::parser& parser_;
  Rules rules_;

  std::string frame_;  // of the last record
  std::vector<std::string_view> operands_;
  bool frame_is_new_ = false;

  Sightings sightings_;
  TextMap<const Frame*> frames_;  // null for one that is of no use
  OperandMemo<Tile> tiles_, bound_tiles_;
  OperandMemo<Scalar> scalars_;
  OperandMemo<bool> idle_;
};

}  // namespace gfsim::pto
