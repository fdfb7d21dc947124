#include "sweep/calibration/report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "support/text.h"

namespace gfsim::calibration {
namespace {

double percent_off(const Point& point, double predicted) { return 100 * (predicted / point.measured - 1); }

// Absolute, in percent.
struct Errors {
  std::size_t points = 0;
  double mean = 0, worst = 0;
};

Errors errors_of(std::span<const Point> points, const std::vector<double>& predicted, auto&& counts) {
  Errors errors;
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    if (!counts(points[i])) continue;
    const double error = std::abs(percent_off(points[i], predicted[i]));
    errors = {errors.points + 1, errors.mean + error, std::max(errors.worst, error)};
  }
  if (errors.points > 0) errors.mean /= static_cast<double>(errors.points);
  return errors;
}

struct Group {
  std::string name;
  Errors fitted, left_out;
};

// Each family as it first appears, and then all points.
std::vector<Group> groups_of(std::span<const Point> points, const Fit& result) {
  std::vector<Group> groups;
  const auto add = [&](const std::string& name, auto&& counts) {
    groups.push_back(
        {name, errors_of(points, result.predicted, counts), errors_of(points, result.left_out, counts)});
  };
  for (const Point& first : points) {
    if (std::ranges::count(groups, first.family, &Group::name) == 0)
      add(first.family, [&](const Point& point) { return point.family == first.family; });
  }
  add("all", [](const Point&) { return true; });
  return groups;
}

}  // namespace

std::string report_text(std::span<const Point> points, const Fit& result, const Config& start,
                        const std::vector<std::string>& keys) {
  const bool left_out = !result.left_out.empty();
  std::size_t width = 6;
  for (const Point& point : points) width = std::max({width, point.id.size(), point.family.size()});
  std::string text = fmt::format("{:{}} {:>12} {:>12} {:>8}{}\n", "point", width, "measured us",
                                 "predicted us", "error", left_out ? "  left out" : "");
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point& point = points[i];
    text += fmt::format("{:{}} {:12.2f} {:12.2f} {:+7.1f}%", point.id, width, point.measured,
                        result.predicted[i], percent_off(point, result.predicted[i]));
    text += left_out ? fmt::format(" {:+8.1f}%\n", percent_off(point, result.left_out[i])) : "\n";
  }
  text += fmt::format("\n{:{}} {:>12} {:>12} {:>8}{}\n", "family", width, "points", "mean error", "worst",
                      left_out ? "  left out" : "");
  const std::vector<Group> groups = groups_of(points, result);
  for (const auto& [name, fitted, unseen] : groups) {
    text +=
        fmt::format("{:{}} {:12} {:11.1f}% {:7.1f}%", name, width, fitted.points, fitted.mean, fitted.worst);
    text += left_out ? fmt::format(" {:8.1f}%\n", unseen.mean) : "\n";
  }
  if (!keys.empty()) text += fmt::format("\nfitted in {}:\n", counted(result.simulations, "simulation"));
  for (const std::string& key : keys) {
    text += fmt::format(
        "  {} = {} (was {}){}\n", key, result.config.text(key), start.text(key),
        std::ranges::count(result.without_effect, key) > 0 ? "; no point depends much on it" : "");
  }
  text += fmt::format("\nmean error: {:.1f}%\n", groups.back().fitted.mean);
  if (!left_out) return text;
  text += fmt::format("mean error with each family left out: {:.1f}%\n", groups.back().left_out.mean);
  for (const auto& [family, untested] : result.untested)
    text += fmt::format("  only {} depends on {}, so leaving it out does not test that\n", family,
                        fmt::join(untested, " and "));
  const Errors tested = errors_of(
      points, result.left_out, [&](const Point& point) { return !result.untested.contains(point.family); });
  if (!result.untested.empty() && tested.points > 0)
    text += fmt::format("  over the {} of the other families: {:.1f}%\n", counted(tested.points, "point"),
                        tested.mean);
  return text;
}

std::string report_json(std::span<const Point> points, const Fit& result,
                        const std::vector<std::string>& keys) {
  using Json = nlohmann::ordered_json;
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
  const auto json_of = [&](const Group& group) {
    Json json{{"points", group.fitted.points},
              {"mean_error_percent", rounded(group.fitted.mean)},
              {"worst_error_percent", rounded(group.fitted.worst)}};
    if (!result.left_out.empty()) json["left_out_error_percent"] = rounded(group.left_out.mean);
    return json;
  };
  std::vector<Group> groups = groups_of(points, result);
  Json document{{"all", json_of(groups.back())}, {"fitted", Json::object()}};
  groups.pop_back();
  for (const std::string& key : keys) document["fitted"][key] = Json::parse(result.config.text(key));
  for (const Group& group : groups) document["families"][group.name] = json_of(group);
  for (const auto& [family, untested] : result.untested)
    document["families"][family]["untested_keys"] = untested;
  for (std::size_t i = 0; i < points.size(); ++i) {
    Json& json = document["points"].emplace_back(Json{{"id", points[i].id},
                                                      {"family", points[i].family},
                                                      {"measured_us", points[i].measured},
                                                      {"predicted_us", rounded(result.predicted[i])}});
    if (!result.left_out.empty()) json["left_out_us"] = rounded(result.left_out[i]);
  }
  return document.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string fitted_toml(const Fit& result, const std::vector<std::string>& keys) {
  return fmt::format("# Fitted by gfsim calibrate: {}\n{}", fmt::join(keys, ", "), result.config.to_toml());
}

}  // namespace gfsim::calibration
