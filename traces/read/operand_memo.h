// What each pattern of operand decoded to.
#pragma once

#include <tsl/robin_map.h>

#include <functional>

#include "traces/read/operand_pattern.h"
#include "traces/read/operation_decoder.h"

namespace gfsim::pto {

// An idle operand says nothing about the operation. A bound tile's shape is not used.
enum class OperandKind : std::uint8_t { tile, bound_tile, scalar, idle };

struct KnownOperand {
  OperandPattern pattern;
  OperandKind kind;
  Tile tile;
  Scalar scalar;
};

class OperandMemo {
 public:
  // A format's say on whether an operand may be used with no more of its record being looked at.
  using Allows = std::function<bool(Json operand, std::string_view text, bool idle)>;

  OperandMemo(OperationDecoder& operations, simdjson::dom::parser& parser, Allows allows)
      : operations_(operations), parser_(parser), allows_(std::move(allows)) {}

  // The operand that `text` most likely starts with: its pattern tells for sure. simdjson decodes one whose
  // pattern is new. Null if it is bad or odd.
  const KnownOperand* find(std::string_view text, OperandKind kind);
  void clear() { known_.clear(); }

 private:
  bool decode(std::string_view object, KnownOperand& operand);

  OperationDecoder& operations_;
  simdjson::dom::parser& parser_;
  Allows allows_;
  tsl::robin_map<std::uint64_t, const KnownOperand*> known_;
};

}  // namespace gfsim::pto
