// Fills a source's tokens from a trace. The payload asks for what it wants by the names of its fields.
#pragma once

#include "sim/graph.h"
#include "traces/feed/program.h"

namespace gfsim::pto {

// A field that the feed can fill, with a width and a count that hold any record.
struct FeedField {
  std::string_view name;
  unsigned width, count;
  std::string_view help;
};
std::span<const FeedField> feed_fields();

// What a graph needs of the data-flow pass.
struct FlowRequest {
  explicit FlowRequest(const Graph& graph);
  bool is_served_by(const Program& program) const {
    return program.semantics == semantics && program.horizon >= horizon;
  }

  Semantics semantics = Semantics::standard;
  std::uint32_t horizon = 1;
  bool reads_flow = false;  // whether any source asks for keys or producers
};

class Packer {
 public:
  // A payload that asks for nothing is an Error.
  Packer(const Graph& graph, std::size_t source, std::string trace_name);

  // Fills a token of zeros. Returns where the next instruction's operands start. A value that does not fit
  // its field is an Error; `id` and `sequence` wrap around.
  const std::uint32_t* pack(const Instruction& instruction, const std::uint32_t* operands,
                            std::uint32_t block, std::uint64_t position, Word id, Word* token) const {
    Word lost = opcode_.fill(token, static_cast<Word>(instruction.opcode));
    lost |= engine_.fill(token, engine_of_opcode_[static_cast<std::size_t>(instruction.opcode)]);
    lost |= a_type_.fill(token, static_cast<Word>(instruction.a_type));
    lost |= price_class_.fill(token, static_cast<Word>(instruction.price_class));
    lost |= first_bytes_.fill(token, instruction.first_bytes);
    lost |= second_bytes_.fill(token, instruction.second_bytes);
    lost |= work_.fill(token, instruction.work);
    id_.fill(token, id);
    if (has_further_fields_ || instruction.fault || instruction.issue_time != 0) [[unlikely]] {
      lost |= fill_further(instruction, block, position, token);
    }
    lost |= reads_.fill(token, operands, instruction.reads, last_key_);
    lost |= writes_.fill(token, operands + instruction.reads, instruction.writes, last_key_);
    const std::uint32_t* const sizes = operands + instruction.reads + instruction.writes;
    lost |= write_bytes_.fill(token, sizes, instruction.writes, UINT32_MAX);
    if (lost != 0) [[unlikely]] {
      refuse(instruction, operands);
    }
    operands = sizes + instruction.writes;
    for (std::size_t i = 0; i < instruction.distances; ++i, ++operands) {
      if (*operands < after_.count) after_.fill(token, 1, *operands - 1);
    }
    return operands;
  }

 private:
  // Their `fill` is not 0 if something did not fit. One that the payload lacks takes anything.
  struct Number {
    Word fill(Word* token, Word value) const {
      token[word] |= (value & mask) << shift;
      return value & spill;
    }
    Word mask = 0, spill = 0;
    std::uint32_t word = 0, shift = 0;
  };
  struct Keys {
    Word fill(Word* token, const std::uint32_t* keys, std::size_t count, std::uint32_t last) const {
      if (count > field.count) return field.count;
      Word all = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const Word key = std::min(keys[i], last);
        field.fill(token, key, i);
        all |= key;
      }
      return all & spill;
    }
    Field field;
    Word spill = 0;
  };

  Word fill_further(const Instruction& instruction, std::uint32_t block, std::uint64_t position,
                    Word* token) const;
  [[noreturn]] void refuse(const Instruction& instruction, const std::uint32_t* operands) const;

  Number id_, opcode_, engine_, a_type_, price_class_, first_bytes_, second_bytes_, work_;
  Number fault_, issue_time_, sequence_, block_, bytes_, macs_;
  Keys reads_, writes_, write_bytes_;
  std::array<std::uint16_t, opcodes.size()> engine_of_opcode_{};
  Field after_;
  std::uint32_t last_key_ = UINT32_MAX;
  bool has_further_fields_ = false;
  const Layout& layout_;
  std::string trace_name_;
};

}  // namespace gfsim::pto
