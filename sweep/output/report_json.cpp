#include <nlohmann/json.hpp>

#include "reports/html/page.h"
#include "sweep/output/report.h"

namespace gfsim {
extern const std::string_view sweep_script;
}

namespace gfsim::sweep {
namespace {

using nlohmann::ordered_json;

constexpr std::size_t summarized_best = 20, max_listed_failures = 2000, max_plotted_points = 5000,
                      max_plotted_cells = 200'000;

ordered_json point_object(const Findings& findings, const RatedPoint& rated) {
  const Study& study = findings.study;
  std::vector<Time> cycles;
  cycles.reserve(study.traces.size());
  for (std::size_t trace = 0; trace < study.traces.size(); ++trace) {
    cycles.push_back(findings.outcomes[study.row_of(trace, rated.point)].cycles);
  }
  return {{"set", assignments_of(study.space, rated.point)},
          {"simulated_cycles", cycles},
          {"slowdown", rated.slowdown},
          {"worst_slowdown", rated.worst_slowdown},
          {"cost", findings.criteria.costs.empty() ? ordered_json() : ordered_json(rated.cost)}};
}

// At most `limit`, spread evenly.
ordered_json point_list(const Findings& findings, std::span<const RatedPoint> points, std::size_t limit) {
  ordered_json list = ordered_json::array();
  const std::size_t count = std::min(limit, points.size());
  for (std::size_t i = 0; i < count; ++i)
    list.push_back(point_object(findings, points[i * points.size() / count]));
  return list;
}

ordered_json effect_list(const Findings& findings) {
  ordered_json list = ordered_json::array();
  for (const KeyEffect& effect : findings.analysis.effects) {
    const Axis& axis = findings.study.space.axes()[effect.axis];
    ordered_json levels;
    for (const KeyEffect::Level& level : effect.levels) {
      levels.push_back({{"values", level_name(axis, level)},
                        {"points", level.points},
                        {"slowdown", level.slowdown},
                        {"best_slowdown", level.best_slowdown}});
    }
    list.push_back({{"key", axis.key()}, {"levels", std::move(levels)}});
  }
  return list;
}

ordered_json reversal_list(const Findings& findings) {
  const Study& study = findings.study;
  ordered_json list = ordered_json::array();
  for (const Reversal& reversal : findings.analysis.reversals) {
    const auto side = [&](std::size_t point) -> ordered_json {
      return {{"value", ordered_json::parse(study.space.value_text(point, reversal.axis))},
              {"set", assignments_of(study.space, point)},
              {"simulated_cycles", findings.outcomes[study.row_of(reversal.trace, point)].cycles}};
    };
    list.push_back({{"key", study.space.axes()[reversal.axis].key()},
                    {"trace", short_name(study, reversal.trace)},
                    {"smaller", side(reversal.smaller)},
                    {"larger", side(reversal.larger)}});
  }
  return list;
}

ordered_json failure_list(const Findings& findings) {
  const Study& study = findings.study;
  ordered_json list = ordered_json::array();
  for (std::size_t row = 0; row < study.rows() && list.size() < max_listed_failures; ++row) {
    const Outcome& outcome = findings.outcomes[row];
    if (outcome.ok()) continue;
    list.push_back({{"set", assignments_of(study.space, study.point_of(row))},
                    {"trace", short_name(study, study.trace_of(row))},
                    {"status", outcome.status_name()},
                    {"reason", outcome.reason}});
  }
  return list;
}

ordered_json sweep_object(const Findings& findings) {
  const Study& study = findings.study;
  const Analysis& analysis = findings.analysis;
  ordered_json summary = {{"format", "gfsim-sweep"},
                          {"format_version", summary_format_version},
                          {"verdict", verdict(findings)},
                          {"points", study.space.size()}};
  for (std::size_t status = 1; status < Outcome::status_names.size(); ++status) {
    summary["rows"][std::string(Outcome::status_names[status])] =
        std::ranges::count(findings.outcomes, static_cast<Outcome::Status>(status), &Outcome::status);
  }
  for (std::size_t trace = 0; trace < study.traces.size(); ++trace) {
    const Time best = analysis.best_cycles[trace];
    summary["traces"].push_back({{"name", short_name(study, trace)},
                                 {"best_cycles", best == never ? ordered_json() : ordered_json(best)},
                                 {"weight", findings.criteria.weight(trace)},
                                 {"unexplained_reads", 0}});
  }
  for (const auto& [about, caveat] : findings.caveats) {
    if (about.first < study.traces.size()) summary["traces"][about.first][caveat.name] = caveat.count;
  }
  summary["warnings"] = warnings(findings);
  summary["chosen"] = analysis.chosen ? point_object(findings, *analysis.chosen) : ordered_json();
  summary["budget"] = findings.criteria.budget ? ordered_json(*findings.criteria.budget) : ordered_json();
  const std::size_t best = std::min(summarized_best, analysis.ranked.size());
  summary["best"] = point_list(findings, std::span(analysis.ranked).first(best), best);
  summary["effects"] = effect_list(findings);
  summary["slower_with_more"] = {{"count", analysis.reversal_count}, {"worst", reversal_list(findings)}};
  summary["pareto_front"] = point_list(findings, analysis.pareto_front, max_rows);
  summary["within"] = nullptr;
  if (findings.criteria.within) {
    const auto& cheapest = analysis.cheapest_within;
    summary["within"] = {{"percent", findings.criteria.within->percent()},
                         {"points", analysis.within_count},
                         {"cheapest", cheapest ? point_object(findings, *cheapest) : ordered_json()}};
  }
  return summary;
}

}  // namespace

std::string report_json(const Findings& findings) {
  return sweep_object(findings).dump(2, ' ', false, ordered_json::error_handler_t::replace) + "\n";
}

void write_report_html(const Findings& findings, TextSink& out) {
  const Study& study = findings.study;
  ordered_json data = sweep_object(findings);
  const std::size_t cells = study.traces.size() + study.space.axes().size();
  data["tally"] = tally(study, findings.outcomes);
  data["rated"] = findings.analysis.ranked.size();
  data["plotted"] =
      point_list(findings, findings.analysis.ranked, std::min(max_plotted_points, max_plotted_cells / cells));
  data["weighted"] = !findings.criteria.weights.empty();
  data["failures"] = failure_list(findings);
  data["keys"] = ordered_json::array();
  for (const Axis& axis : study.space.axes()) data["keys"].push_back(axis.key());
  data["config"] = study.base.to_toml();
  write_page(sweep_script, data, out);
}

}  // namespace gfsim::sweep
