#include "traces/read/record_assembler.h"

#include <algorithm>
#include <cstring>

namespace gfsim::pto {
namespace {

// Valid JSON holds neither.
constexpr char operand_gap = '\0', label_gap = '\1';
constexpr std::string_view gap_marks("\0\1", 2);

// Records of about one length that start alike after their labels, mostly with the opcode, share a frame.
std::size_t glance_at(const RecordPieces& pieces) {
  const std::string_view longest = std::ranges::max(pieces, {}, &std::string_view::size);
  return TextHash()(longest.substr(0, 24)) + longest.size() / 16;
}

}  // namespace

bool RecordAssembler::assemble(const RecordPieces& pieces, Arena& arena, DecodedRecord& record) {
  frame_is_new_ = false;
  Frame*& likely = likely_frames_[glance_at(pieces) % likely_frames_.size()];
  if (likely != nullptr && fill(*likely, pieces, arena, record)) return true;
  likely = find_frame(pieces);
  return likely != nullptr && fill(*likely, pieces, arena, record);
}

RecordAssembler::Frame* RecordAssembler::find_frame(const RecordPieces& pieces) {
  if (!pieces[0].starts_with('{')) return nullptr;
  frame_text_ = '{';
  gap_count_ = 0;
  cut_out_operands(pieces[0].substr(1));
  for (std::size_t i = 1; i < pieces.size() && !pieces[i].empty(); ++i, ++gap_count_) {
    frame_text_ += label_gap;
    cut_out_operands(pieces[i]);
  }
  const std::size_t hash = TextHash()(frame_text_);
  if (const auto known = frames_.find(frame_text_, hash); known != frames_.end()) return known->second;
  frame_is_new_ = sightings_.again(hash);
  return nullptr;
}

void RecordAssembler::cut_out_operands(std::string_view piece) {
  for (auto close = piece.find('}'); close != piece.npos; close = piece.find('}')) {
    const auto* const open = static_cast<const char*>(memrchr(piece.data(), '{', close));
    frame_text_ +=
        piece.substr(0, open != nullptr ? static_cast<std::size_t>(open - piece.data()) : close + 1);
    if (open != nullptr) {
      frame_text_ += operand_gap;
      ++gap_count_;
    }
    piece.remove_prefix(close + 1);
  }
  frame_text_ += piece;
}

inline const KnownOperand* RecordAssembler::take_operand(Gap& gap, std::string_view& text,
                                                         OperandPattern::Filling& filling) {
  for (const KnownOperand* const recent : gap.recent) {
    if (recent != nullptr && recent->pattern.take(text, filling)) return recent;
  }
  const KnownOperand* const found = operands_.find(text, gap.kind);
  if (found == nullptr || !found->pattern.take(text, filling)) return nullptr;
  gap.recent = {found, gap.recent[0]};
  return found;
}

// Compares every byte of the text, so it does not matter how `frame` was chosen.
bool RecordAssembler::fill(Frame& frame, const RecordPieces& pieces, Arena& arena, DecodedRecord& record) {
  const Operation& example = *frame.example.operation;
  const auto tiles = arena.make_array<const Tile*>(example.inputs.size() + example.outputs.size());
  const auto scalars = arena.make_array<Scalar>(example.scalars.size());
  std::size_t input = 0, output = example.inputs.size(), scalar = 0, piece = 0;
  std::string_view text = pieces[0];
  for (Gap& gap : frame.gaps) {
    if (!take_prefix(text, gap.text_before)) return false;
    if (gap.role == Role::label) {
      if (!text.empty()) return false;
      text = pieces[++piece];
      continue;
    }
    OperandPattern::Filling filling;
    const KnownOperand* const known = take_operand(gap, text, filling);
    if (known == nullptr) return false;
    const bool has_hole = known->pattern.hole != OperandPattern::Hole::none;
    if (gap.role == Role::scalar) {
      scalars[scalar++] = {known->scalar.dtype, has_hole ? arena.copy(filling.digits) : known->scalar.value};
    } else if (gap.role != Role::idle) {
      Tile& tile = arena.make<Tile>() = known->tile;
      if (has_hole) tile.address = filling.address;
      tiles[gap.role == Role::input ? input++ : output++] = &tile;
    }
  }
  if (text != frame.ending || (piece + 1 < pieces.size() && !pieces[piece + 1].empty())) return false;
  Operation& operation = arena.make<Operation>();
  operation = {tiles.first(input), tiles.subspan(input), scalars, example.opcode, example.fault};
  record = frame.example;
  record.operation = &operation;
  if (!record.canonical_head.empty()) {
    record.canonical_head = pieces[0];
    record.canonical_tail = pieces[1];
  }
  return true;
}

void RecordAssembler::learn(const RecordPieces& pieces, const DecodedRecord& record) {
  if (!frame_is_new_) return;
  Arena& arena = *operations_.arena();
  const std::string_view text = arena.copy(frame_text_);
  Frame& frame = arena.make<Frame>() = {record, arena.make_array<Gap>(gap_count_), text};
  for (Gap& gap : frame.gaps) {
    gap.text_before = frame.ending.substr(0, frame.ending.find_first_of(gap_marks));
    if (frame.ending[gap.text_before.size()] == label_gap) gap.role = Role::label;
    frame.ending.remove_prefix(gap.text_before.size() + 1);
  }
  // Only where the text is its own canonical form can the one stand for the other.
  const bool hashable = record.canonical_head.empty() ||
                        (record.canonical_head == pieces[0] && record.canonical_tail == pieces[1]);
  frames_.emplace(text, hashable && find_roles(frame) ? &frame : nullptr);
}

// Has simdjson read the frame with each gap's number in its place, and looks where the numbers turn up.
bool RecordAssembler::find_roles(Frame& frame) {
  std::string numbered;
  for (std::size_t i = 0; i < frame.gaps.size(); ++i)
    numbered.append(frame.gaps[i].text_before) += std::to_string(i);
  Json record;
  if (parser_.parse(numbered.append(frame.ending)).get(record) != simdjson::SUCCESS) return false;
  const auto assign = [&](const std::string& pointer, Role role, OperandKind kind, std::size_t count) {
    simdjson::dom::array list;
    if (record.at_pointer(pointer).get(list) != simdjson::SUCCESS) return count == 0;
    for (const Json item : list) {
      std::uint64_t number = 0;
      if (item.get(number) != simdjson::SUCCESS || number >= frame.gaps.size()) return false;
      if (frame.gaps[number].role != Role::unknown) return false;
      frame.gaps[number].role = role;
      frame.gaps[number].kind = kind;
    }
    return role == Role::idle || list.size() == count;
  };
  const Operation& example = *frame.example.operation;
  const auto tile = only_binds_addresses(example.opcode) ? OperandKind::bound_tile : OperandKind::tile;
  return assign(rules_.lists + "/input_tiles", Role::input, tile, example.inputs.size()) &&
         assign(rules_.lists + "/output_tiles", Role::output, tile, example.outputs.size()) &&
         assign(rules_.lists + "/scalar_inputs", Role::scalar, OperandKind::scalar, example.scalars.size()) &&
         assign(rules_.idle_list, Role::idle, OperandKind::idle, 0) &&
         std::ranges::count(frame.gaps, Role::unknown, &Gap::role) == 0;
}

void RecordAssembler::clear() {
  operands_.clear();
  frames_.clear();
  likely_frames_ = {};
}

}  // namespace gfsim::pto
