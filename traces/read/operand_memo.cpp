#include "traces/read/operand_memo.h"

namespace gfsim::pto {
namespace {

// Whether other digits in the hole change what the operand means in just the way that the assembler assumes.
bool has_plain_hole(const KnownOperand& operand) {
  using Context = OperandPattern::Context;
  if (operand.pattern.hole == OperandPattern::Hole::none) return true;
  const Context context = operand.pattern.context();
  if (operand.kind == OperandKind::idle) return context.first == "id" || context.first == "value";
  return context == (operand.kind == OperandKind::scalar ? Context("value", "") : Context("address", "0x"));
}

}  // namespace

const KnownOperand* OperandMemo::find(std::string_view text, OperandKind kind) {
  const std::string_view object = text.substr(0, text.find('}') + 1);
  if (!object.starts_with('{')) return nullptr;
  const auto pattern = OperandPattern::of(object);
  const std::uint64_t hash =
      TextHash()(pattern.before) * 31 + TextHash()(pattern.after) + static_cast<unsigned>(kind);
  if (const auto found = known_.find(hash); found != known_.end() && found->second->kind == kind)
    return found->second;

  KnownOperand operand{pattern, kind};
  if (!has_plain_hole(operand) || !decode(object, operand)) return nullptr;
  Arena& arena = *operations_.arena();
  operand.pattern = {arena.copy(pattern.before), arena.copy(pattern.after), pattern.hole};
  return known_[hash] = &(arena.make<KnownOperand>() = operand);
}

bool OperandMemo::decode(std::string_view object, KnownOperand& operand) {
  Json json;
  if (parser_.parse(object.data(), object.size(), false).get(json) != simdjson::SUCCESS) return false;
  try {
    if (operand.kind == OperandKind::scalar) {
      operand.scalar = operations_.decode_scalar(json);
    } else if (operand.kind != OperandKind::idle) {
      operations_.decode_tile(json, operand.kind == OperandKind::bound_tile, operand.tile);
    }
    return !allows_ || allows_(json, object, operand.kind == OperandKind::idle);
  } catch (const FieldError&) {
    return false;  // decoding the whole record finds it again, and can name the field
  }
}

}  // namespace gfsim::pto
