#include "reports/views/selection.h"

#include <fmt/format.h>

#include <charconv>

#include "reports/views/stages.h"
#include "reports/views/token_text.h"
#include "support/error.h"
#include "support/text.h"

namespace gfsim {

CycleRange CycleRange::parse(std::string_view text) {
  const auto read = [](std::string_view digits, Time& value) {
    const auto [stop, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return digits.empty() || (failure == std::errc() && stop == digits.data() + digits.size());
  };
  CycleRange range;
  const std::size_t colon = text.find(':');
  if (colon == text.npos || !read(trimmed(text.substr(0, colon)), range.begin) ||
      !read(trimmed(text.substr(colon + 1)), range.end)) {
    throw Error(fmt::format("--cycles needs a range such as 100:200, 100: or :200, not '{}'", text));
  }
  if (range.begin >= range.end)
    throw Error(fmt::format("--cycles {} is empty: A:B runs from cycle A up to, but not including, B", text));
  return range;
}

std::string Selection::text() const {
  std::string options;
  if (cycles != CycleRange{})
    options =
        fmt::format("--cycles {}:{}", cycles.begin, cycles.end == never ? "" : std::to_string(cycles.end));
  if (block) options += fmt::format("{}--block {}", options.empty() ? "" : " ", *block);
  return options;
}

void require_block(const analysis::RecordedRun& run, const Selection& selection) {
  const auto is_selected = [&](const analysis::RecordedCore& core) {
    return selection.has_block(core.block);
  };
  if (run.cores.empty() || std::ranges::any_of(run.cores, is_selected)) return;
  const std::uint32_t first = run.cores.front().block, last = run.cores.back().block;
  const std::string_view noun = run.result.of_trace ? "block" : "source";
  throw Error(fmt::format(
      "--block {}: {} has no such {}; it has {}", selection.block.value_or(0),
      run.result.of_trace ? run.workload.name : "the graph", noun,
      first == last ? fmt::format("only {} {}", noun, first)
                    : fmt::format("{}, from {} to {}", counted(run.cores.size(), noun), first, last)));
}

std::vector<SelectedCore> select_cores(const analysis::RecordedRun& run, const Selection& selection) {
  const bool on_copies = runs_on_copies(run.result);
  std::vector<SelectedCore> all;
  for (std::uint32_t index = 0; index < run.cores.size(); ++index) {
    const analysis::RecordedCore& core = run.cores[index];
    if (!selection.has_block(core.block)) continue;
    SelectedCore selected{core, index, on_copies ? core.block : 0,
                          on_copies ? run.result.cores[index].cycles : run.result.cycles};
    selected.chosen.resize(core.executed.size());
    for (std::uint32_t position = 0; position < core.executed.size(); ++position) {
      const Passage passage(core.executed[position], run.result);
      if (!passage.seen() || !selection.cycles.overlaps(passage.begin(), passage.end())) continue;
      selected.chosen[position] = true;
      if (selected.count++ == 0) selected.first = position;
      selected.last = position + 1;
    }
    all.push_back(std::move(selected));
  }
  return all;
}

std::vector<std::span<const SelectedCore>> by_machine(std::span<const SelectedCore> cores) {
  std::vector<std::span<const SelectedCore>> machines;
  while (!cores.empty()) {
    const auto past = std::ranges::upper_bound(cores, cores.front().machine, {}, &SelectedCore::machine);
    cores = cores.subspan(machines.emplace_back(cores.begin(), past).size());
  }
  return machines;
}

std::uint64_t count_tokens(std::span<const SelectedCore> cores) {
  std::uint64_t count = 0;
  for (const SelectedCore& core : cores) count += core.count;
  return count;
}

Omissions omitted_tokens(const analysis::RecordedRun& run, const Selection& selection, std::uint64_t shown) {
  std::uint64_t finished = 0;
  for (const analysis::RecordedCore& core : run.cores) finished += core.executed.size();
  const std::string_view noun = token_noun(run.result);
  Omissions omissions;
  if (selection.narrows()) {
    omissions.push_back(fmt::format("is narrowed by {} to {} of {}; the run takes {}", selection.text(),
                                    with_commas(shown), counted(finished, noun),
                                    counted(run.result.cycles, "cycle")));
  }
  if (finished < run.result.records && run.result.deadlocked())
    omissions.push_back(fmt::format("leaves out {} that the deadlock kept from finishing",
                                    counted(run.result.records - finished, noun)));
  return omissions;
}

void omit_arrows(Omissions& omissions, std::uint64_t from_unselected_producers) {
  if (from_unselected_producers == 0) return;
  omissions.push_back(fmt::format("leaves out {} from producers outside those cycles",
                                  counted(from_unselected_producers, "arrow")));
}

}  // namespace gfsim
