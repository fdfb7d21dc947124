#include "traces/read/record_assembler.h"

#include <algorithm>

#include "traces/read/json_cursor.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t longest_assembled = std::size_t{1} << 15;

bool can_be_hashed_as_is(std::string_view text, const DecodedRecord& record) {
  Filling sequence;
  return record.canonical_head.empty() ||
         (take_prefix(text, record.canonical_head) && take_number(text, Gap::sequence, sequence) &&
          text == record.canonical_tail);
}

}  // namespace

inline bool RecordAssembler::fill_number(Gap gap, std::string_view& text) {
  Filling& filling = numbers_[static_cast<std::size_t>(gap)];
  if (!take_number(text, gap, filling)) return false;
  if (gap == Gap::dependency) awaited_.listed.push_back(filling.number);
  if (gap == Gap::result) awaited_.results.push_back(filling.number);
  return true;
}

inline bool RecordAssembler::take_operand(Gap gap, std::string_view& text) {
  if (!text.starts_with('{')) return false;
  Filling filling;
  const Operand* operand = nullptr;
  if (gap <= Gap::output) {
    operand = tiles_.take(text, [&](Gap, std::string_view& rest) { return take_address(rest, filling); });
  } else {
    operand =
        (gap == Gap::scalar ? scalars_ : idle_operands_).take(text, [&](Gap inner, std::string_view& rest) {
          return inner == Gap::word ? take_word(rest, filling) : fill_number(inner, rest);
        });
  }
  if (operand == nullptr) return false;
  operand_newlines_ += operand->newlines;
  operand_proofs_ &= operand->proofs;
  // No frame has more gaps than a valid record has operands.
  if (gap == Gap::input) taken_inputs_.items[taken_inputs_.size++] = {operand, filling};
  if (gap == Gap::output) taken_outputs_.items[taken_outputs_.size++] = {operand, filling};
  if (gap == Gap::scalar) taken_scalars_.items[taken_scalars_.size++] = {operand, filling};
  return true;
}

[[gnu::flatten]] bool RecordAssembler::take_apart(std::string_view& text) {
  frame_ = nullptr;
  if (trial_.resting()) return false;
  operand_newlines_ = 0;
  operand_proofs_ = hashable | sized;
  taken_inputs_.size = taken_outputs_.size = taken_scalars_.size = 0;
  awaited_.clear();
  std::string_view rest = text.substr(0, longest_assembled);
  frame_ = frames_.take(rest, [this](Gap gap, std::string_view& at) {
    return is_operand(gap) ? take_operand(gap, at) : fill_number(gap, at);
  });
  if (frame_ == nullptr) return false;
  text_ = text_before(text, rest);
  text.remove_suffix(text.size() - text_.size());
  trial_.count(true);
  savings_ += lesson_price;
  return true;
}

LabelledText RecordAssembler::labelled_text() const {
  LabelledText cut{.labels = frame_->labels};
  std::string_view rest = text_;
  std::size_t piece = 0;
  for (; piece < label_count && cut.labels[piece] != Gap::none; ++piece) {
    const std::string_view digits = filling_of(cut.labels[piece]).text;
    cut.pieces[piece] = text_before(rest, digits);
    rest = text_after(rest, digits);
  }
  cut.pieces[piece] = rest;
  return cut;
}

[[gnu::flatten]] bool RecordAssembler::assemble(Arena& arena, DecodedRecord& record) {
  const Frame& frame = *frame_;
  const bool binds = only_binds_addresses(frame.opcode);
  if ((frame.proofs & (operand_proofs_ | (binds ? sized : 0))) != (hashable | sized)) return false;

  const std::size_t inputs = taken_inputs_.size;
  const auto tiles = arena.make_array<const Tile*>(inputs + taken_outputs_.size);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const auto& [operand, filling] = i < inputs ? taken_inputs_.items[i] : taken_outputs_.items[i - inputs];
    Tile& tile = arena.make<Tile>(operand->tile);
    if (operand->gaps != 0) tile.address = filling.number;
    if (binds) tile.elements = 0;
    tiles[i] = &tile;
  }
  const auto scalars = arena.make_array<Scalar>(taken_scalars_.size);
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    const auto& [operand, filling] = taken_scalars_.items[i];
    scalars[i] = {operand->scalar.dtype,
                  operand->gaps != 0 ? arena.copy(filling.text) : operand->scalar.value};
  }
  record.operation = &arena.make<Operation>(Operation{.inputs = tiles.first(inputs),
                                                      .outputs = tiles.subspan(inputs),
                                                      .scalars = scalars,
                                                      .opcode = frame.opcode,
                                                      .fault = frame.fault});
  record.sequence = frame.sequence;
  record.block = frame.block;
  if (frame.has(Gap::sequence)) record.sequence = filling_of(Gap::sequence).number;
  if (frame.has(Gap::block)) record.block = filling_of(Gap::block).number;
  if (frame.has(Gap::hashed_block)) record.block = filling_of(Gap::hashed_block).number;
  record.newlines = frame.newlines + operand_newlines_;
  if (frame.hashed) {
    record.canonical_head = text_before(text_, filling_of(Gap::sequence).text);
    record.canonical_tail = text_after(text_, filling_of(Gap::sequence).text);
  }
  record.annotations = nullptr;
  record.dependencies = {};
  return (!frame.annotations && awaited_.empty()) || annotate(arena, record);
}

[[gnu::noinline]] bool RecordAssembler::annotate(Arena& arena, DecodedRecord& record) {
  if (awaited_.listed_twice()) return false;
  Annotations others = frame_->annotations.value_or(Annotations{});
  if (frame_->has(Gap::issue_time)) others.issue_time = filling_of(Gap::issue_time).number;
  if (frame_->has(Gap::source_line)) others.source_line = filling_of(Gap::source_line).number;
  if (frame_->has(Gap::source_column)) others.source_column = filling_of(Gap::source_column).number;
  awaited_.annotate(record, others, arena);
  return true;
}

template <class Leaf>
Leaf& RecordAssembler::add_part(TextTrie<Leaf>& parts, std::string_view text,
                                const std::vector<FoundGap>& gaps, Arena& arena) {
  Leaf& part = parts.add(text, gaps, arena);
  part.newlines = count_newlines(text);
  for (const FoundGap& found : gaps) {
    part.gaps |= 1U << static_cast<unsigned>(found.gap);
    part.newlines -= count_newlines(found.text);
  }
  return part;
}

void RecordAssembler::learn(std::string_view text, const DecodedRecord& record, Arena& arena) {
  const std::uint8_t proofs = can_be_hashed_as_is(text, record) ? hashable : 0;
  if (frame_ != nullptr && proofs == 0) return;  // its parts are known, and it proves nothing new
  const bool resting = trial_.resting();
  trial_.count(false);
  if (resting || text.size() > longest_assembled || ++savings_ < lesson_price) return;
  savings_ = std::min(savings_, most_savings) - lesson_price;
  const auto gaps = finder_.find(text);
  if (!gaps) return;
  learn_operands(*gaps, *record.operation, proofs, arena);

  Frame& frame = add_part(frames_, text, *gaps, arena);
  frame.proofs |= proofs | sized;
  frame.opcode = record.operation->opcode;
  frame.fault = record.operation->fault;
  frame.hashed = !record.canonical_head.empty();
  frame.sequence = record.sequence;
  frame.block = record.block;
  std::size_t labels = 0;
  for (const FoundGap& found : *gaps)
    if (is_label(found.gap)) frame.labels.at(labels++) = found.gap;
  if (record.annotations != nullptr && !frame.annotations) {
    frame.annotations = *record.annotations;
    frame.annotations->source_file = arena.copy(record.annotations->source_file);
  }
}

void RecordAssembler::learn_operands(const std::vector<FoundGap>& gaps, const Operation& operation,
                                     std::uint8_t proofs, Arena& arena) {
  std::size_t inputs = 0, outputs = 0, scalars = 0;
  for (const auto& [gap, text, inside] : gaps) {
    if (!is_operand(gap)) continue;
    const bool is_tile = gap <= Gap::output;
    TextTrie<Operand>& others = gap == Gap::scalar ? scalars_ : idle_operands_;
    Operand& operand = add_part(is_tile ? tiles_ : others, text, inside, arena);
    const bool settled = (operand.proofs & sized) != 0;
    if (is_tile) {
      const Tile& tile = gap == Gap::input ? *operation.inputs[inputs++] : *operation.outputs[outputs++];
      if (!settled) {
        operand.tile = tile;
        operand.tile.shape = arena.copy(tile.shape);
      }
    } else if (gap == Gap::scalar) {
      const Scalar& scalar = operation.scalars[scalars++];
      if (!settled) operand.scalar = {scalar.dtype, arena.copy(scalar.value)};
    }
    operand.proofs |= proofs | (is_tile && only_binds_addresses(operation.opcode) ? 0 : sized);
  }
}

void RecordAssembler::clear() {
  frames_.clear();
  for (TextTrie<Operand>* operands : {&tiles_, &scalars_, &idle_operands_}) operands->clear();
}

}  // namespace gfsim::pto
