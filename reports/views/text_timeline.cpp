#include "reports/views/text_timeline.h"

#include <fmt/format.h>

#include "reports/views/stages.h"
#include "support/text.h"
#include "topologies/davinci/topology.h"

namespace gfsim {
namespace {

struct DiagramRow {
  std::uint32_t block;
  const davinci::Executed* instruction;
};

// The cycles that the columns stand for.
struct Ruler {
  Ruler(std::span<const DiagramRow> rows, CycleRange cycles) {
    for (const DiagramRow& row : rows) {
      begin = std::min(begin, std::max(cycles.begin, row.instruction->stamps.front()));
      end = std::max(end, std::min(cycles.end, row.instruction->stamps.back() + 1));
    }
    step = (end - begin + timeline_columns - 1) / timeline_columns;
  }

  std::string labels() const {
    constexpr std::size_t columns_apart = 16;
    std::string text;
    for (Time cycle = begin; cycle < end; cycle += columns_apart * step)
      text += fmt::format("|{:<{}}", cycle, columns_apart - 1);
    return text.substr(0, text.find_last_not_of(' ') + 1);
  }

  Time begin = never, end = 0, step;
};

// Execution is what a reader looks for, so it wins a column that it has any share of.
std::string_view column_letter(const davinci::Executed& instruction, CycleRange column) {
  using enum davinci::Stage;
  if (!column.overlaps(instruction[alloc], instruction[retire] + 1)) return " ";
  if (column.overlaps(instruction[start], instruction[complete])) return "X";
  if (column.contains(instruction[retire])) return "R";
  return stage_spans[span_at(instruction, std::max(column.begin, instruction[alloc]))].letter;
}

std::string diagram_row(const davinci::Executed& instruction, const Ruler& ruler) {
  using enum davinci::Stage;
  const davinci::Lane lane{pto::engine_of(instruction.opcode), instruction.lane};
  std::string text =
      fmt::format("{:>8} {:<16} {:<8} {:>8} {:>8}  ", instruction.sequence, name_of(instruction.opcode),
                  lane.name(), instruction[start], instruction[complete]);
  for (Time cycle = ruler.begin; cycle < ruler.end && cycle <= instruction[retire]; cycle += ruler.step)
    text += column_letter(instruction, {cycle, std::min(cycle + ruler.step, ruler.end)});
  return text + "\n";
}

std::string diagram(std::span<const DiagramRow> rows, CycleRange cycles, bool name_blocks) {
  const Ruler ruler(rows, cycles);
  std::string text = fmt::format("cycles {} to {}, {} to a column\n", ruler.begin, ruler.end - 1, ruler.step);
  for (std::size_t i = 0; i < stage_spans.size(); ++i)
    text += fmt::format("{}{}: {},",
                        i == 0   ? ""
                        : i == 4 ? "\n"
                                 : " ",
                        stage_spans[i].letter, stage_spans[i].meaning);
  text += " R: retired\n";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i].block != rows[i - 1].block) {
      text += name_blocks ? fmt::format("\nblock {}\n", rows[i].block) : "\n";
      text += fmt::format("sequence {:<16} {:<8} {:>8} complete  {}\n", "opcode", "engine", "start",
                          ruler.labels());
    }
    text += diagram_row(*rows[i].instruction, ruler);
  }
  return text;
}

}  // namespace

std::string text_timeline(const RecordedRun& run, const Selection& selection) {
  const std::vector<SelectedCore> cores = select_cores(run, selection);
  std::vector<DiagramRow> rows;
  for (const SelectedCore& selected : cores) {
    for (std::uint32_t at = selected.first; at < selected.last && rows.size() < timeline_rows; ++at)
      rows.push_back({selected.core.block, &selected.core.executed[at]});
  }
  const std::uint64_t count = count_instructions(cores);
  Omissions omissions = omitted_instructions(run, selection, count);
  if (count > rows.size()) {
    omissions.push_back(fmt::format("shows the first {} of {}; choose others with --cycles A:B and --block N",
                                    rows.size(), counted(count, "instruction")));
  }
  std::string text =
      "\ntimeline: " + (rows.empty() ? "empty\n" : diagram(rows, selection.cycles, run.cores.size() > 1));
  for (const std::string& omission : omissions) text += "The timeline " + omission + ".\n";
  return text;
}

}  // namespace gfsim
