// Most new records are known parts put together in a known way. A record's text is a frame around its
// innermost objects, the operands; simdjson decodes each distinct frame and each pattern of operand once.
#pragma once

#include <string>

#include "traces/read/operand_memo.h"
#include "traces/read/record_memo.h"

namespace gfsim::pto {

class RecordAssembler {
 public:
  // What sets a format apart.
  struct Rules {
    std::string lists;      // JSON pointer to the object that holds input_tiles and its fellows
    std::string idle_list;  // and to a list of idle operands, if there is one
    OperandMemo::Allows allows;
  };

  RecordAssembler(OperationDecoder& operations, simdjson::dom::parser& parser, Rules rules)
      : operations_(operations), parser_(parser), rules_(std::move(rules)) {}

  // Makes `record` in `arena`, but for its labels. False if it must be decoded as a whole, as a bad one must.
  bool assemble(const RecordPieces& pieces, Arena& arena, DecodedRecord& record);
  // Takes what the text decoded to, after `assemble` has failed on it.
  void learn(const RecordPieces& pieces, const DecodedRecord& record);
  // To be called when the decoder starts afresh.
  void clear();

 private:
  enum class Role : std::uint8_t { unknown, label, input, scalar, output, idle };
  struct Gap {
    std::string_view text_before;
    Role role = Role::unknown;
    OperandKind kind = OperandKind::idle;
    std::array<const KnownOperand*, 2> recent{};  // the latest to fill it
  };
  struct Frame {
    DecodedRecord example;
    std::span<Gap> gaps;
    std::string_view ending;
  };

  Frame* find_frame(const RecordPieces& pieces);
  void cut_out_operands(std::string_view piece);
  bool fill(Frame& frame, const RecordPieces& pieces, Arena& arena, DecodedRecord& record);
  const KnownOperand* take_operand(Gap& gap, std::string_view& text, OperandPattern::Filling& filling);
  bool find_roles(Frame& frame);

  OperationDecoder& operations_;
  simdjson::dom::parser& parser_;
  Rules rules_;
  OperandMemo operands_{operations_, parser_, rules_.allows};

  std::string frame_text_;  // of the last record whose frame had to be looked up
  std::size_t gap_count_ = 0;
  bool frame_is_new_ = false;
  Sightings sightings_;
  TextMap<Frame*> frames_;  // null for one that is of no use
  std::array<Frame*, 1024> likely_frames_{};
};

}  // namespace gfsim::pto
