// Turns the records of one unit into tokens, and its flags, signals and hazards into waits for counters.
#pragma once

#include "traces/feed/chip/vocabulary.h"

namespace gfsim::pto::chip {

// What the feeds of all units share during a run.
class FeedContext {
 public:
  FeedContext(const Program& program, const Vocabulary& vocabulary, std::size_t sources);
  // The fields that all tokens for an action of a form have in common.
  const Word* pattern(std::uint32_t form, std::size_t action) const {
    return &patterns_[(first_pattern_[form] + action) * vocabulary.words];
  }

  const Program& program;
  const Vocabulary& vocabulary;
  std::vector<std::uint32_t> promised;  // for each counter, what the tokens made so far will add to it

 private:
  std::vector<std::size_t> first_pattern_;
  std::vector<Word> patterns_;
};

// A block's place on the chip.
struct Placement {
  const Block* block = nullptr;
  std::array<std::size_t, unit_count> sources{};  // of its units
  std::array<std::array<std::uint32_t, counters_per_unit>, unit_count>
      before{};  // their counters as it starts
  // By channel: the units that take part in a signal of the whole chip, and what earlier blocks sent.
  std::map<std::uint16_t, ChipSignal> chip_signals = {};
  bool begins_launch = false;
};

struct Count {
  Word counter = 0, value = 0;
};

// A token, before it is packed.
struct PlannedToken {
  const Word* pattern = nullptr;  // null for one that only waits, or starts the block
  std::uint64_t address = 0;
  Word lane = 0;
  Role role = Role::pass;
  Reason reason = Reason::none;
  Count gate = {}, await = {};
  std::array<std::uint16_t, 3> posts{};
  bool stands_for_record = false;  // exactly one of a record's tokens does
};

class UnitFeed {
 public:
  // All three outlive it.
  UnitFeed(FeedContext& context, const Placement& placement, std::size_t unit);

  bool is_done() const { return position_ == block_.steps.size(); }
  std::uint32_t position() const { return position_; }
  // The tokens of the record at `position`, which then moves on. They last until the next call.
  std::span<const PlannedToken> next();
  // `token` is 0.
  void pack(const PlannedToken& planned, Word id, Word* token) const;

 private:
  struct Recent {
    const Form* form;
    std::uint64_t address;
    Pipe pipe;
    std::uint32_t count;  // of its pipe's counter, once it is complete
    Word halves;
  };

  Word counter(std::size_t unit, std::size_t slot) const {
    return placement_.sources[unit] * counters_per_unit + slot;
  }
  Count everything_so_far(std::size_t slot) const;
  void skip_other_units();
  void add(PlannedToken token);
  void add_wait(Word lane, Reason reason, Count gate, Count await);
  void plan(const Step& step, const Form& form, std::size_t index);
  void wait_for_signal(PlannedToken& token, std::uint16_t channel);
  void switch_halves(const Form& fill);
  bool conflict(const Recent& a, const Recent& b) const;
  void wait_for_hazards(PlannedToken& token, const Step& step, const Form& form, Pipe pipe);

  FeedContext& context_;
  const Placement& placement_;
  const Block& block_;
  std::size_t unit_;
  std::array<std::optional<Word>, pipe_count> lanes_;
  std::uint32_t position_ = 0;
  bool has_started_ = false;
  std::vector<PlannedToken> tokens_;
  std::vector<std::uint32_t> waits_;  // for each channel, so far
  std::span<const Crossing> crossings_;
  // For hazards: the last records, as a ring, and what each pipe has already waited for.
  std::vector<Recent> recent_;
  std::size_t oldest_ = 0;
  std::array<std::array<std::uint32_t, pipe_count>, pipe_count> known_{};
  // The buffers that a what-if doubles, and a bit for each that says which half was filled last.
  std::vector<const Touch*> doubled_;
  Word halves_ = 0;
};

}  // namespace gfsim::pto::chip
