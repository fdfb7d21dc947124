// The part of a run that the views show.
#pragma once

#include <optional>

#include "reports/recorded_run.h"

namespace gfsim {

// The cycles from `begin` up to, but not including, `end`.
struct CycleRange {
  // "A:B", "A:" or ":B". Anything else, and an empty range, is an Error.
  static CycleRange parse(std::string_view text);

  bool contains(Time cycle) const { return begin <= cycle && cycle < end; }
  bool overlaps(Time first, Time past_last) const { return first < end && past_last > begin; }
  bool operator==(const CycleRange&) const = default;

  Time begin = 0, end = never;
};

struct Selection {
  bool narrows() const { return block || cycles != CycleRange{}; }
  bool has_block(std::uint32_t candidate) const { return !block || *block == candidate; }
  std::string text() const;  // as the options that make it

  CycleRange cycles;
  std::optional<std::uint32_t> block;
};

// The positions [first, last) of a core: its instructions that were in the ROB in a selected cycle.
struct SelectedCore {
  bool contains(std::uint32_t position) const { return first <= position && position < last; }

  const RecordedCore& core;
  const davinci::CoreResult& result;
  std::uint32_t first, last;
};
std::vector<SelectedCore> select_cores(const RecordedRun& run, const Selection& selection);
std::uint64_t count_instructions(std::span<const SelectedCore> cores);

// What a view leaves out: sentences that lack only their subject.
using Omissions = std::vector<std::string>;
// Those for a view that shows `shown` instructions, all that the selection asks of it.
Omissions omitted_instructions(const RecordedRun& run, const Selection& selection, std::uint64_t shown);
void omit_arrows(Omissions& omissions, std::uint64_t from_unselected_producers);

}  // namespace gfsim
