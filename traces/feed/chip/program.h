// A trace as a whole chip runs it: 16 bytes for each record. It does not depend on any config.
#pragma once

#include <optional>

#include "traces/feed/chip/form.h"
#include "traces/feed/program.h"
#include "traces/reader.h"

namespace gfsim::pto::chip {

// A block's units are numbered from 0: cube, vector0, vector1.
inline constexpr std::size_t unit_count = 3, cube_unit = 0;
inline constexpr std::size_t pipe_count = static_cast<std::size_t>(Pipe::all);
inline constexpr std::uint64_t max_records = std::uint64_t{1} << 28;
constexpr Unit unit_at(std::size_t unit) { return static_cast<Unit>(unit + 1); }

struct Step {
  std::uint32_t form : 30, unit : 2;
  std::uint32_t line;
  std::uint64_t address;  // of its Global operand
};

// The step at `position` waits until a pipe of another unit has completed so many of the block's actions.
struct Crossing {
  std::uint32_t position, count;
  std::uint8_t unit;
  Pipe pipe;
};

// How a block takes part in a signal of the whole chip.
struct ChipSignal {
  std::uint64_t units = 0, sent = 0;
};

struct Block {
  bool has(std::size_t unit) const { return (units >> unit & 1) != 0; }
  bool has_flags(std::size_t unit) const { return (flagged_units >> unit & 1) != 0; }
  // Then half of a group is enough for it.
  bool is_one_vector_unit() const { return !has(cube_unit) && has(1) != has(2); }
  std::uint64_t sequence_at(std::uint32_t position) const;
  // The units of the block whose signals a wait of `unit` needs, as bits.
  unsigned peers(std::size_t unit, const Channel& channel) const;

  std::uint32_t index = 0;
  std::vector<Step> steps = {};
  unsigned units = 0, flagged_units = 0;                                     // a bit for each
  std::vector<std::pair<std::uint32_t, std::uint64_t>> sequence_jumps = {};  // positions, and their labels
  std::vector<Crossing> crossings = {};                                      // by position
  std::map<std::uint16_t, ChipSignal> chip_signals = {};                     // by channel
  std::optional<std::uint32_t> endless_wait = {};                            // the position of one
};

// Two records that touch the same bytes, one of them writing, in no certain order.
struct Race {
  std::uint32_t block = 0;
  Step first{}, second{};
  Memory memory{};
};

struct Program {
  // Bad input is an Error.
  static Program read(Reader& reader);
  static Program of(const Trace& trace);

  // 2 if each needs only one vector unit.
  std::size_t blocks_for_each_core() const {
    return std::ranges::all_of(blocks, &Block::is_one_vector_unit) ? 2 : 1;
  }
  // Sentences for the user.
  std::string describe(const Race& race) const;
  std::string describe_endless_wait(const Block& block, std::uint32_t position) const;
  // An Error that names the first tile that ends past its memory. `bytes` is 0 for one of no known size.
  void require_fit(const std::array<std::uint64_t, memory_count>& bytes) const;

  std::vector<Form> forms;
  std::vector<Channel> channels;
  std::vector<Block> blocks;  // by their index
  std::vector<Race> races;    // the first few, each with other lines
  std::uint64_t racing_records = 0;
  TraceOverview trace;
};

}  // namespace gfsim::pto::chip
