// Most records are known parts put together in a known way. A record's text is a frame with gaps for its
// labels and operands, and an operand's has one for its address or value. This learns frames and operands
// from records that simdjson has decoded, and recognizes them by their bytes.
#pragma once

#include <array>

#include "traces/read/record_memo.h"
#include "traces/read/text_trie.h"
#include "traces/read/trial.h"

namespace gfsim::pto {

class RecordAssembler {
 public:
  explicit RecordAssembler(std::vector<GapPlace> places) : finder_(std::move(places)) {}

  // Cuts `text` to the record that it starts with, if all of that record's parts are known.
  bool take_apart(std::string_view& text);
  // These two are about the record just taken apart. One that cannot be assembled must be decoded as a whole.
  LabelledText labelled_text() const;
  bool assemble(Arena& arena, DecodedRecord& record);

  // Takes what a text decoded to, after `take_apart` or `assemble` has failed on it. What it learns goes into
  // `arena`, which assembled records then point to.
  void learn(std::string_view text, const DecodedRecord& record, Arena& arena);
  void clear();

 private:
  // What a part can be used for, which depends on the records that it was seen in.
  enum Proof : std::uint8_t {
    hashable = 1,  // it is in canonical form, or no hash is wanted
    sized = 2,     // it is no tile whose shape has gone unchecked
  };
  struct Part {
    std::uint32_t gaps = 0;  // a bit for each kind
    std::uint32_t newlines = 0;
    std::uint8_t proofs = 0;

    bool has(Gap gap) const { return (gaps >> static_cast<unsigned>(gap) & 1U) != 0; }
  };
  // Where one of these has no gap for a value, it holds the value.
  struct Operand : Part {
    Tile tile;
    Scalar scalar;
  };
  struct Frame : Part {
    Opcode opcode{};
    bool fault = false, hashed = false;
    std::array<Gap, label_count> labels{};  // in the order of the text
    std::optional<std::uint64_t> sequence, block;
    std::optional<Annotations> annotations;
  };
  struct Taken {
    const Operand* operand;
    Filling filling;
  };
  template <std::size_t Most>
  struct TakenList {
    std::size_t size = 0;
    std::array<Taken, Most> items{};
  };

  bool fill_number(Gap gap, std::string_view& text);
  bool take_operand(Gap gap, std::string_view& text);
  const Filling& filling_of(Gap gap) const { return numbers_[static_cast<std::size_t>(gap)]; }
  bool annotate(Arena& arena, DecodedRecord& record);

  template <class Leaf>
  static Leaf& add_part(TextTrie<Leaf>& parts, std::string_view text, const std::vector<FoundGap>& gaps,
                        Arena& arena);
  void learn_operands(const std::vector<FoundGap>& gaps, const Operation& operation, std::uint8_t proofs,
                      Arena& arena);

  // Learning a record costs about what recognizing one saves, so successes pay for it; failures pay a little.
  static constexpr std::size_t lesson_price = 16, most_savings = 1024 * lesson_price;

  GapFinder finder_;
  std::size_t savings_ = 64 * lesson_price;
  Trial trial_{50, 4};
  TextTrie<Frame> frames_;
  TextTrie<Operand> tiles_, scalars_, idle_operands_;

  // The record that was last taken apart.
  std::string_view text_;
  const Frame* frame_ = nullptr;
  std::uint32_t operand_newlines_ = 0;
  std::uint8_t operand_proofs_ = 0;  // those that all have
  std::array<Filling, static_cast<std::size_t>(Gap::address)> numbers_;
  TakenList<max_inputs> taken_inputs_;
  TakenList<max_outputs> taken_outputs_;
  TakenList<max_scalars> taken_scalars_;
  AwaitedIds awaited_;
};

}  // namespace gfsim::pto
