#include "reports/views/text_timeline.h"

#include <fmt/format.h>

#include "reports/views/stages.h"
#include "reports/views/token_text.h"
#include "support/text.h"

namespace gfsim {
namespace {

struct DiagramRow {
  const analysis::RecordedCore* core;
  std::uint32_t position;
  Passage stamps;
  std::string lane;
};

class Diagram {
 public:
  Diagram(const analysis::RecordedRun& run, std::span<const DiagramRow> rows, CycleRange cycles)
      : run_(run),
        outline_(run.outline()),
        rows_(rows),
        last_(outline_.stages.size() - 1),
        start_(outline_.executing.value_or(0)),
        stop_(outline_.executing ? std::min(start_ + 1, last_) : last_) {
    for (const DiagramRow& row : rows) {
      begin_ = std::min(begin_, std::max(cycles.begin, row.stamps.begin()));
      end_ = std::max(end_, std::min(cycles.end, row.stamps.end()));
      lane_width_ = std::max(lane_width_, row.lane.size());
    }
    step_ = (end_ - begin_ + timeline_columns - 1) / timeline_columns;
  }

  std::string text() const {
    std::string text = fmt::format("cycles {} to {}, {} to a column\n{}", begin_, end_ - 1, step_, key());
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (i == 0 || rows_[i].core != rows_[i - 1].core) {
        text += run_.cores.size() > 1 ? fmt::format("\n{}\n", rows_[i].core->name) : "\n";
        text += line("sequence", run_.result.of_trace ? "opcode" : "token", "engine",
                     outline_.stages[start_].name, outline_.stages[stop_].name, ruler());
      }
      text += line_of(rows_[i]);
    }
    return text;
  }

 private:
  std::string key() const {
    constexpr std::size_t on_a_line = 4;
    std::string text;
    for (std::size_t stage = 0; stage < last_; ++stage) {
      text += fmt::format("{}: {},{}", outline_.stages[stage].letter, span_meaning(outline_, stage),
                          (stage + 1) % on_a_line == 0 ? "\n" : " ");
    }
    return text + fmt::format("{}: {}\n", outline_.stages[last_].letter, outline_.stages[last_].name);
  }

  std::string ruler() const {
    constexpr std::size_t columns_apart = 16;
    std::string text;
    for (Time cycle = begin_; cycle < end_; cycle += columns_apart * step_)
      text += fmt::format("|{:<{}}", cycle, columns_apart - 1);
    return text.substr(0, text.find_last_not_of(' ') + 1);
  }

  // Execution is what a reader looks for, so it wins a column that it has any share of.
  char letter_in(CycleRange column, const Passage& stamps) const {
    if (!column.overlaps(stamps.begin(), stamps.end())) return ' ';
    if (outline_.executing && stamps[start_] < stamps[stop_] &&
        column.overlaps(stamps[start_], stamps[stop_]))
      return 'X';
    if (column.contains(stamps[last_])) return outline_.stages[last_].letter;
    return outline_.stages[stamps.stage_at(std::max(column.begin, stamps.begin()))].letter;
  }

  std::string line(const auto& sequence, std::string_view name, std::string_view lane, const auto& start,
                   const auto& stop, std::string_view columns) const {
    return fmt::format("{:>8} {:<16} {:<{}} {:>8} {:>8}  {}\n", sequence, name, lane, lane_width_, start,
                       stop, columns);
  }

  std::string line_of(const DiagramRow& row) const {
    const Executed& token = row.core->executed[row.position];
    const auto stamp = [&](std::size_t stage) {
      return token.stamps[stage] == never ? "-" : std::to_string(token.stamps[stage]);
    };
    std::string columns;
    for (Time cycle = begin_; cycle < end_ && cycle < row.stamps.end(); cycle += step_)
      columns += letter_in({cycle, std::min(cycle + step_, end_)}, row.stamps);
    return line(token.sequence, token_label(*row.core, row.position), row.lane, stamp(start_), stamp(stop_),
                columns);
  }

  const analysis::RecordedRun& run_;
  const Outline& outline_;
  std::span<const DiagramRow> rows_;
  std::size_t last_, start_, stop_;  // stages: the last, and the two whose timestamps are printed
  Time begin_ = never, end_ = 0, step_ = 1;
  std::size_t lane_width_ = 8;
};

}  // namespace

std::string text_timeline(const analysis::RecordedRun& run, const Selection& selection) {
  const Outline& outline = run.outline();
  const std::vector<SelectedCore> cores = select_cores(run, selection);
  std::vector<DiagramRow> rows;
  for (const SelectedCore& selected : cores) {
    for (std::uint32_t at = selected.first; at < selected.last && rows.size() < timeline_rows; ++at) {
      const Executed& token = selected.core.executed[at];
      if (selected.contains(at))
        rows.push_back({&selected.core,
                        at,
                        {token, run.result},
                        token.lane == no_lane ? "-" : outline.lanes[token.lane].name});
    }
  }
  const std::uint64_t count = count_tokens(cores);
  Omissions omissions = omitted_tokens(run, selection, count);
  if (count > rows.size()) {
    omissions.push_back(fmt::format("shows the first {} of {}; choose others with --cycles A:B and --block N",
                                    rows.size(), counted(count, token_noun(run.result))));
  }
  std::string text =
      "\ntimeline: " + (rows.empty() ? "empty\n" : Diagram(run, rows, selection.cycles).text());
  for (const std::string& omission : omissions) text += "The timeline " + omission + ".\n";
  return text;
}

}  // namespace gfsim
