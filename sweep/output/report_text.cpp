#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>

#include "support/error.h"
#include "support/text.h"
#include "sweep/output/report.h"

namespace gfsim::sweep {
namespace {

constexpr std::size_t shown_best = 5, shown_front = 20, shown_reversals = 5, shown_traces = 4;

std::string excess(double slowdown) {
  const auto hundredths = static_cast<std::uint64_t>(std::llround(std::min(1e4 * (slowdown - 1), 1e18)));
  return fmt::format("+{}.{:02}%", with_commas(hundredths / 100), hundredths % 100);
}

std::string settings(const Space& space, std::size_t point) {
  if (space.axes().empty()) return "the config as it is";
  std::string text;
  for (std::size_t axis = 0; axis < space.axes().size(); ++axis)
    text += (axis > 0 ? " " : "") + space.axes()[axis].option_of(space.value(point, axis));
  return printable(text);
}

std::string right_aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += "\n";
  }
  return text;
}

std::string point_table(const Findings& findings, const std::vector<RatedPoint>& points, std::size_t shown) {
  const Study& study = findings.study;
  const std::size_t traces = study.traces.size() <= shown_traces ? study.traces.size() : 0;
  std::vector<std::vector<std::string>> rows(1 + std::min(shown, points.size()));
  const auto add_column = [&](std::string_view heading,
                              const std::function<std::string(const RatedPoint&)>& cell) {
    rows[0].emplace_back(heading);
    for (std::size_t i = 1; i < rows.size(); ++i) rows[i].push_back(cell(points[i - 1]));
  };
  for (std::size_t axis = 0; axis < study.space.axes().size(); ++axis) {
    add_column(study.space.axes()[axis].key(),
               [&](const RatedPoint& p) { return study.space.value_text(p.point, axis); });
  }
  if (!findings.criteria.costs.empty())
    add_column("cost", [](const RatedPoint& p) { return fmt::to_string(p.cost); });
  add_column("slowdown", [](const RatedPoint& p) { return excess(p.slowdown); });
  if (study.traces.size() > 1)
    add_column("worst", [](const RatedPoint& p) { return excess(p.worst_slowdown); });
  for (std::size_t trace = 0; trace < traces; ++trace) {
    add_column(short_name(study, trace), [&](const RatedPoint& p) {
      return std::to_string(findings.outcomes[study.row_of(trace, p.point)].cycles);
    });
  }
  return right_aligned(rows);
}

std::string failure_section(const Study& study, const Outcomes& outcomes) {
  std::string text;
  for (const Outcome::Status status :
       {Outcome::Status::deadlock, Outcome::Status::invalid, Outcome::Status::unfinished}) {
    const auto first = std::ranges::find(outcomes, status, &Outcome::status);
    if (first == outcomes.end()) continue;
    const auto row = static_cast<std::size_t>(first - outcomes.begin());
    text +=
        fmt::format("  The first {}: {} with {}: {}\n",
                    std::string(first->status_name()) + (status == Outcome::Status::deadlock ? "" : " row"),
                    short_name(study, study.trace_of(row)), settings(study.space, study.point_of(row)),
                    printable(first->reason));
  }
  return text;
}

std::string effect_section(const Findings& findings) {
  if (findings.analysis.effects.empty()) return "";
  std::string text =
      "\nEach key's effect, largest first (the mean slowdown of the points with each value):\n";
  for (const KeyEffect& effect : findings.analysis.effects) {
    const Axis& axis = findings.study.space.axes()[effect.axis];
    std::vector<std::string> levels;
    levels.reserve(effect.levels.size());
    for (const KeyEffect::Level& level : effect.levels) {
      levels.push_back(fmt::format("{}: {}", level_name(axis, level), excess(level.slowdown)));
    }
    text += fmt::format("  {}\n    {}\n", axis.key(), fmt::join(levels, "   "));
  }
  return text;
}

std::string reversal_line(const Findings& findings, const Reversal& reversal) {
  const Study& study = findings.study;
  const auto cycles = [&](std::size_t point) {
    return findings.outcomes[study.row_of(reversal.trace, point)].cycles;
  };
  std::vector<std::string> others = assignments_of(study.space, reversal.larger);
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(reversal.axis));
  return fmt::format("  {} {} -> {}: {} -> {} cycles ({}) on {}{}{}\n",
                     study.space.axes()[reversal.axis].key(),
                     study.space.value_text(reversal.smaller, reversal.axis),
                     study.space.value_text(reversal.larger, reversal.axis), cycles(reversal.smaller),
                     cycles(reversal.larger), excess(reversal.slowdown), short_name(study, reversal.trace),
                     others.empty() ? "" : " with ", fmt::join(others, " "));
}

std::string reversal_section(const Findings& findings) {
  const Analysis& analysis = findings.analysis;
  if (analysis.reversal_count == 0)
    return "\nMore hardware was never slower, between points that differ in one key.\n";
  std::string text =
      fmt::format("\nMore hardware was slower in {}{}:\n", counted(analysis.reversal_count, "case"),
                  analysis.reversal_count > shown_reversals ? "; the worst" : "");
  for (std::size_t i = 0; i < std::min(shown_reversals, analysis.reversals.size()); ++i) {
    text += reversal_line(findings, analysis.reversals[i]);
  }
  return text;
}

std::string affordable_section(const Findings& findings) {
  const auto affords = [&](const RatedPoint& rated) { return findings.criteria.affords(rated.cost); };
  std::vector<RatedPoint> affordable;
  std::ranges::copy_if(findings.analysis.ranked, std::back_inserter(affordable), affords);
  if (affordable.empty() || affordable.size() == findings.analysis.ranked.size()) return "";
  return "\nBest points within the budget:\n" + point_table(findings, affordable, shown_best);
}

std::string front_section(const Findings& findings) {
  const std::vector<RatedPoint>& front = findings.analysis.pareto_front;
  if (front.empty()) return "";
  const std::size_t shown = std::min(shown_front, front.size());
  std::vector<RatedPoint> spread{front.front()};
  for (std::size_t i = 1; i < shown; ++i) spread.push_back(front[i * (front.size() - 1) / (shown - 1)]);
  const std::string part =
      shown == front.size() ? ""
                            : fmt::format(" ({} of {} points; --summary-out has all)", shown, front.size());
  return fmt::format("\nPareto front of cost and slowdown{}:\n{}", part,
                     point_table(findings, spread, shown));
}

}  // namespace

std::string short_name(const Study& study, std::size_t trace) {
  const auto leaf = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  const std::string& name = study.traces[trace];
  return printable(std::ranges::count(study.traces, leaf(name), leaf) == 1 ? leaf(name) : name);
}

std::string level_name(const Axis& axis, const KeyEffect::Level& level) {
  return axis.text_of(level.low) + (level.high == level.low ? "" : ".." + axis.text_of(level.high));
}

std::vector<std::string> assignments_of(const Space& space, std::size_t point) {
  std::vector<std::string> assignments;
  assignments.reserve(space.axes().size());
  for (std::size_t axis = 0; axis < space.axes().size(); ++axis) {
    assignments.push_back(fmt::format("{}={}", space.axes()[axis].key(), space.value_text(point, axis)));
  }
  return assignments;
}

std::string verdict(const Findings& findings) {
  const Analysis& analysis = findings.analysis;
  const Space& space = findings.study.space;
  if (analysis.ranked.empty()) return "No point finished on every trace.";
  const Criteria& criteria = findings.criteria;
  const std::string limit = criteria.budget ? fmt::format(" within the budget of {}", *criteria.budget) : "";
  if (!analysis.chosen) return fmt::format("No point{} finished on every trace.", limit);
  const RatedPoint& chosen = *analysis.chosen;
  const std::string options = settings(space, chosen.point);
  if (!criteria.within && !criteria.budget) return "Fastest: " + options;
  if (!criteria.within) return fmt::format("Fastest{} (cost {}): {}", limit, chosen.cost, options);
  if (analysis.cheapest_within) {
    return fmt::format("Cheapest within {}% of the best on every trace (cost {}, at worst {}, of {}): {}",
                       criteria.within->percent(), chosen.cost, excess(chosen.worst_slowdown),
                       counted(analysis.within_count, "such point"), options);
  }
  return fmt::format("No point{} is within {}% of the best on every trace. The closest (at worst {}): {}",
                     limit, criteria.within->percent(), excess(chosen.worst_slowdown), options);
}

std::string tally(const Study& study, const Outcomes& outcomes) {
  const auto count = [&](Outcome::Status status) {
    return static_cast<std::uint64_t>(std::ranges::count(outcomes, status, &Outcome::status));
  };
  const Sample sample = study.space.sample();
  std::string text = counted(study.space.size(), "point");
  if (sample.points > 0)
    text += fmt::format(" {} from {:.15g} with seed {},", sample.adaptive ? "searched" : "sampled",
                        study.space.combinations(), sample.seed);
  text += fmt::format(" on {}: {} ok", counted(study.traces.size(), "trace"),
                      counted(count(Outcome::Status::ok), "row"));
  for (const auto& [status, word] : {std::pair(Outcome::Status::deadlock, " deadlocked"),
                                     {Outcome::Status::invalid, " invalid"},
                                     {Outcome::Status::unfinished, " unfinished"},
                                     {Outcome::Status::pending, " left to other shards"}}) {
    if (count(status) > 0) text += ", " + with_commas(count(status)) + word;
  }
  return text;
}

std::vector<std::string> warnings(const Results& results) {
  std::vector<std::string> sentences;
  for (const auto& [about, caveat] : results.caveats) sentences.push_back(printable(caveat.text));
  return sentences;
}

Config chosen_config(const Findings& findings) {
  const auto& chosen = findings.analysis.chosen;
  if (!chosen) throw Error("there is no best config to write. " + verdict(findings));
  return findings.study.config(findings.study.space[chosen->point]);
}

std::string report_text(const Findings& findings) {
  const Study& study = findings.study;
  std::string text = tally(study, findings.outcomes) + "\n" + failure_section(study, findings.outcomes);
  if (!findings.analysis.ranked.empty()) {
    text += fmt::format("\nBest points (slowdown is against {}):\n{}",
                        study.traces.size() == 1
                            ? "the fewest cycles"
                            : fmt::format("each trace's fewest cycles, as a {}geometric mean",
                                          findings.criteria.weights.empty() ? "" : "weighted "),
                        point_table(findings, findings.analysis.ranked, shown_best));
    text += affordable_section(findings) + effect_section(findings) + reversal_section(findings) +
            front_section(findings);
  }
  return text + "\n" + verdict(findings) + "\n";
}

}  // namespace gfsim::sweep
