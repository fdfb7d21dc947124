// The fields that the feed of a whole chip fills, and its options. The manual lists them.
#pragma once

#include "sim/graph.h"
#include "traces/feed/chip/program.h"

namespace gfsim::pto::chip {

// Each source has so many counters, from its position times this: none, one for each pipe, one for all of its
// tokens, and one for each channel.
inline constexpr std::size_t counters_per_unit = 448,
                             first_channel_counter = counters_per_unit - max_channels;
inline constexpr std::size_t all_tokens_counter = pipe_count;
// After those of its pipes, a unit has two lanes for signals: one for those that follow its stores, and one
// for the others and for the start of a block.
inline constexpr std::size_t signal_lanes = 2;

// The values of a token's field `reason`: why it may have to wait for a counter.
enum class Reason : std::uint8_t { none, flag, buffer, barrier, signal, window, start, count };

class Vocabulary {
 public:
  // A bad option is an Error.
  explicit Vocabulary(const Graph& graph, const Layout& layout);

  // Fills in what all tokens for that action have in common. `token` is 0.
  void describe(const Form& form, const Action& action, Word* token) const;
  // The position of a pipe among the unit's lanes, if it has that pipe.
  std::optional<Word> lane_of(std::size_t unit, Pipe pipe) const;
  Word signal_lane(std::size_t unit, bool follows_stores) const {
    return pipes_of(unit).size() + (follows_stores ? 0 : 1);
  }

  Field id, address, lane, role, reason, gate, gate_count, await, await_count, posts;
  std::size_t words;
  std::size_t window = 1;  // among how many records hazards are looked for
  std::array<std::uint64_t, memory_count> memory_bytes{};

 private:
  using OpcodeTable = std::array<Word, opcodes.size()>;
  const std::vector<Pipe>& pipes_of(std::size_t unit) const {
    return unit == cube_unit ? cube_pipes_ : vector_pipes_;
  }
  void read_option(const std::string& key, const std::string& text);
  const Extent& measured(const Form& form, const Action& action) const;

  const Layout& layout_;
  std::vector<Pipe> cube_pipes_, vector_pipes_;
  ByName<OpcodeTable> tables_;
};

}  // namespace gfsim::pto::chip
