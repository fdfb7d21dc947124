#include "traces/read/record_assembler.h"

#include <algorithm>
#include <cstring>

namespace gfsim::pto {
namespace {

// Valid JSON holds neither.
constexpr char operand_gap = '\0', label_gap = '\1';
constexpr std::size_t most_operands_assembled = 32;

}  // namespace

bool RecordAssembler::assemble(const RecordPieces& pieces, Arena& arena, DecodedRecord& record) {
  frame_.clear();
  operands_.clear();
  frame_is_new_ = false;
  if (!pieces[0].starts_with('{')) return false;
  cut_out_operands(pieces[0].substr(1));
  std::size_t gaps = 0;
  for (; gaps < label_count && !pieces[gaps + 1].empty(); ++gaps) {
    frame_ += label_gap;
    cut_out_operands(pieces[gaps + 1]);
  }
  if (operands_.size() > most_operands_assembled) return false;
  frame_ += static_cast<char>(gaps + operands_.size());  // so that no stray byte passes for a gap

  const std::size_t hash = TextHash()(frame_);
  const auto known = frames_.find(frame_, hash);
  if (known == frames_.end()) {
    frame_is_new_ = sightings_.again(hash);
    return false;
  }
  try {
    if (known->second == nullptr || !fill(*known->second, arena, record)) return false;
  } catch (const FieldError&) {
    return false;  // decoding the whole record finds it again, and can name the field
  }
  if (!record.canonical_head.empty()) {
    record.canonical_head = pieces[0];
    record.canonical_tail = pieces[1];
  }
  return true;
}

void RecordAssembler::cut_out_operands(std::string_view piece) {
  for (auto close = piece.find('}'); close != piece.npos; close = piece.find('}')) {
    const char* const end = piece.data() + close + 1;
    const auto* const open = static_cast<const char*>(memrchr(piece.data(), '{', close));
    frame_ += std::string_view(piece.data(), open != nullptr ? open : end);
    if (open != nullptr) {
      frame_ += operand_gap;
      operands_.emplace_back(open, end);
    }
    piece.remove_prefix(close + 1);
  }
  frame_ += piece;
}

bool RecordAssembler::fill(const Frame& frame, Arena& arena, DecodedRecord& record) {
  const Operation& example = *frame.example.operation;
  const auto tiles = arena.make_array<const Tile*>(example.inputs.size() + example.outputs.size());
  const auto scalars = arena.make_array<Scalar>(example.scalars.size());
  std::size_t input = 0, output = example.inputs.size(), scalar = 0;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (frame.roles[i] == Role::idle) {
      if (!check_idle(operands_[i])) return false;
    } else if (frame.roles[i] == Role::scalar) {
      if (!make_scalar(operands_[i], arena, scalars[scalar++])) return false;
    } else {
      Tile& tile = arena.make<Tile>();
      if (!make_tile(operands_[i], only_binds_addresses(example.opcode), tile)) return false;
      tiles[frame.roles[i] == Role::input ? input++ : output++] = &tile;
    }
  }
  Operation& operation = arena.make<Operation>();
  operation = {tiles.first(input), tiles.subspan(input), scalars, example.opcode, example.fault};
  record = frame.example;
  record.operation = &operation;
  return true;
}

bool RecordAssembler::make_tile(std::string_view whole, bool shape_unused, Tile& tile) {
  OperandMemo<Tile>& memo = shape_unused ? bound_tiles_ : tiles_;
  OperandText text{whole};
  const bool cut = text.cut_address();
  if (const Tile* const known = memo.find(text)) {
    tile = *known;
    if (cut) tile.address = text.address;
    return true;
  }
  Json json;
  if (!parse_operand(whole, false, json)) return false;
  operations_.decode_tile(json, shape_unused, tile);
  if (!cut || text.context() == OperandText::Context("address", "0x"))
    memo.remember(text, tile, *operations_.arena());
  return true;
}

bool RecordAssembler::make_scalar(std::string_view whole, Arena& arena, Scalar& scalar) {
  OperandText text{whole};
  const bool cut = text.cut_value();
  if (const Scalar* const known = scalars_.find(text)) {
    scalar = {known->dtype, cut ? arena.copy(text.digits) : known->value};
    return true;
  }
  Json json;
  if (!parse_operand(whole, false, json)) return false;
  scalar = operations_.decode_scalar(json);
  if (!cut || text.context() == OperandText::Context("value", ""))
    scalars_.remember(text, scalar, *operations_.arena());
  return true;
}

bool RecordAssembler::check_idle(std::string_view whole) {
  OperandText text{whole};
  const bool cut = text.cut_address() || text.cut_value();
  if (idle_.find(text) != nullptr) return true;
  Json json;
  if (!parse_operand(whole, true, json)) return false;
  const std::string_view key = text.context().first;
  if (!cut || key == "id" || key == "value") idle_.remember(text, true, *operations_.arena());
  return true;
}

bool RecordAssembler::parse_operand(std::string_view whole, bool idle, Json& json) {
  return parser_.parse(whole.data(), whole.size(), false).get(json) == simdjson::SUCCESS &&
         (!rules_.allows || rules_.allows(json, whole, idle));
}

void RecordAssembler::learn(const RecordPieces& pieces, const DecodedRecord& record) {
  if (!frame_is_new_) return;
  Arena& arena = *operations_.arena();
  Frame& frame = arena.make<Frame>() = {record, arena.make_array<Role>(operands_.size())};
  const Operation& operation = *record.operation;
  const auto count = [&](Role role) {
    return static_cast<std::size_t>(std::ranges::count(frame.roles, role));
  };
  // Only where the text is its own canonical form can the one stand for the other.
  const bool hashable = record.canonical_head.empty() ||
                        (record.canonical_head == pieces[0] && record.canonical_tail == pieces[1]);
  const bool usable = hashable && find_roles(frame.roles) && count(Role::none) == 0 &&
                      count(Role::input) == operation.inputs.size() &&
                      count(Role::scalar) == operation.scalars.size() &&
                      count(Role::output) == operation.outputs.size();
  frames_.emplace(arena.copy(frame_), usable ? &frame : nullptr);
}

// Has simdjson read the frame with each operand's number in its place, and looks where the numbers turn up.
bool RecordAssembler::find_roles(std::span<Role> roles) {
  std::ranges::fill(roles, Role::none);
  std::string numbered = "{";
  std::size_t next = 0;
  for (const char c : std::string_view(frame_).substr(0, frame_.size() - 1)) {
    numbered += c == operand_gap ? std::to_string(next++) : std::string(1, c == label_gap ? '0' : c);
  }
  Json record;
  if (parser_.parse(numbered).get(record) != simdjson::SUCCESS) return false;
  const auto assign = [&](const std::string& pointer, Role role) {
    simdjson::dom::array list;
    if (record.at_pointer(pointer).get(list) != simdjson::SUCCESS) return;
    for (const Json item : list) {
      std::uint64_t number = 0;
      if (item.get(number) == simdjson::SUCCESS && number < roles.size()) roles[number] = role;
    }
  };
  assign(rules_.lists + "/input_tiles", Role::input);
  assign(rules_.lists + "/scalar_inputs", Role::scalar);
  assign(rules_.lists + "/output_tiles", Role::output);
  assign(rules_.idle_list, Role::idle);
  return true;
}

void RecordAssembler::clear() {
  frames_.clear();
  tiles_.clear();
  bound_tiles_.clear();
  scalars_.clear();
  idle_.clear();
}

}  // namespace gfsim::pto
