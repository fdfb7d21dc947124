#include "reports/views/selection.h"

#include <fmt/format.h>

#include <charconv>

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

std::vector<SelectedCore> select_cores(const RecordedRun& run, const Selection& selection) {
  std::vector<SelectedCore> selected;
  for (std::size_t i = 0; i < run.cores.size(); ++i) {
    const RecordedCore& core = run.cores[i];
    if (!selection.has_block(core.block)) continue;
    // Allocation and retirement are both in program order.
    const auto count_before = [&](davinci::Stage stage, Time cycle) {
      const auto is_before = [&](const davinci::Executed& at) { return at[stage] < cycle; };
      return static_cast<std::uint32_t>(std::ranges::partition_point(core.executed, is_before) -
                                        core.executed.begin());
    };
    selected.push_back({core, run.result.cores[i],
                        count_before(davinci::Stage::retire, selection.cycles.begin),
                        count_before(davinci::Stage::alloc, selection.cycles.end)});
  }
  return selected;
}

std::uint64_t count_instructions(std::span<const SelectedCore> cores) {
  std::uint64_t count = 0;
  for (const SelectedCore& core : cores) count += core.last - core.first;
  return count;
}

Omissions omitted_instructions(const RecordedRun& run, const Selection& selection, std::uint64_t shown) {
  std::uint64_t retired = 0;
  for (const davinci::CoreResult& core : run.result.cores) retired += core.retired;
  Omissions omissions;
  if (selection.narrows()) {
    omissions.push_back(fmt::format("is narrowed by {} to {} of {}; the run takes {}", selection.text(),
                                    with_commas(shown), counted(retired, "instruction"),
                                    counted(run.result.cycles, "cycle")));
  }
  if (retired < run.result.records) {
    omissions.push_back(fmt::format("leaves out {} that the deadlock kept from retiring",
                                    counted(run.result.records - retired, "instruction")));
  }
  return omissions;
}

void omit_arrows(Omissions& omissions, std::uint64_t from_unselected_producers) {
  if (from_unselected_producers == 0) return;
  omissions.push_back(fmt::format("leaves out {} from producers outside those cycles",
                                  counted(from_unselected_producers, "arrow")));
}

}  // namespace gfsim
