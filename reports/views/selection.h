// The part of a run that the views show.
#pragma once

#include <optional>

#include "analysis/record.h"

namespace gfsim {

// The cycles from `begin` up to, but not including, `end`.
struct CycleRange {
  // "A:B", "A:" or ":B". Anything else, and an empty range, is an Error.
  static CycleRange parse(std::string_view text);

  bool contains(Time cycle) const { return begin <= cycle && cycle < end; }
  bool overlaps(Time first, Time past_last) const { return first < end && past_last > begin; }
  // Work that takes no time counts in the cycle of its start.
  bool overlaps(const analysis::Service& work) const {
    return contains(work.start) || overlaps(work.start, work.end);
  }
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

// A selected block that the run lacks is an Error.
void require_block(const analysis::RecordedRun& run, const Selection& selection);

// Whether each block of the input has a copy of the graph to itself. If not, all share one machine.
inline bool runs_on_copies(const Graph& graph, bool of_trace) {
  return of_trace && graph.description.cores.empty();
}
inline bool runs_on_copies(const RunResult& result) { return runs_on_copies(*result.graph, result.of_trace); }

// The tokens of a block that were in the machine in a selected cycle.
struct SelectedCore {
  bool contains(std::uint32_t position) const {
    return first <= position && position < last && chosen[position];
  }

  const analysis::RecordedCore& core;
  std::uint32_t index;    // in RecordedRun::cores
  std::uint32_t machine;  // as RunOptions::on_machine numbers them
  Time cycles;            // of that machine
  std::vector<bool> chosen = {};
  std::uint32_t first = 0, last = 0, count = 0;  // all lie in the positions [first, last)
};
std::vector<SelectedCore> select_cores(const analysis::RecordedRun& run, const Selection& selection);
// The same cores, machine by machine.
std::vector<std::span<const SelectedCore>> by_machine(std::span<const SelectedCore> cores);
std::uint64_t count_tokens(std::span<const SelectedCore> cores);

// What a view leaves out: sentences that lack only their subject.
using Omissions = std::vector<std::string>;
// Those for a view that shows `shown` tokens, all that the selection asks of it.
Omissions omitted_tokens(const analysis::RecordedRun& run, const Selection& selection, std::uint64_t shown);
void omit_arrows(Omissions& omissions, std::uint64_t from_unselected_producers);

}  // namespace gfsim
