#include "sweep/study.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"

namespace gfsim::sweep {
namespace {

constexpr std::size_t first_utilization_cell = 2;
constexpr std::uint64_t max_probed_words = 64;

}  // namespace

Study::Study(Config base_, Space space_, std::vector<std::string> traces_)
    : base(std::move(base_)), space(std::move(space_)), traces(std::move(traces_)) {
  if (traces.empty()) throw Error("name at least one trace with --trace (see --help)");
  if (traces.size() > max_traces) throw Error(fmt::format("a sweep has at most {} traces", max_traces));
  const std::uint64_t points = std::max<std::uint64_t>(space.size(), space.sample().points);
  if (points * traces.size() > max_rows) {
    throw Error(
        fmt::format("{} on {} are more than the limit of {} rows; take fewer with --search N or --sample N",
                    counted(points, "point"), counted(traces.size(), "trace"), with_commas(max_rows)));
  }
}

Config Study::config(const Point& point) const {
  Config config = base;
  for (std::size_t axis = 0; axis < point.size(); ++axis) space.axes()[axis].apply(point[axis], config);
  return config;
}

Arguments Study::arguments(const Point& point) const {
  Arguments given;
  for (std::size_t at = 0; at < point.size(); ++at) {
    if (const Axis& axis = space.axes()[at]; axis.is_argument())
      given.emplace_back(axis.key(), axis.text_of(point[at]));
  }
  return given;
}

std::vector<Config> Study::extremes() const {
  std::vector<Axis> axes;
  Config largest = base, smallest = base;
  for (const Axis& axis : space.axes()) {
    const Axis values = axis.accepted();
    if (values.size() == 0 || values.is_argument()) continue;
    values.apply(values[values.size() - 1], largest);
    values.apply(values[0], smallest);
    if (values.size() > 1) axes.push_back(values);
  }
  std::vector<Config> configs{largest};
  const auto add = [&](Config config, const Axis& axis, std::uint64_t at) {
    axis.apply(axis[at], config);
    if (std::ranges::count(configs, config) == 0) configs.push_back(std::move(config));
  };
  for (const Axis& axis : axes) {
    add(smallest, axis, 0);
    add(smallest, axis, axis.size() - 1);
    const std::uint64_t others = std::min(axis.size() - 1, axis.is_number() ? 1 : max_probed_words);
    for (std::uint64_t at = 0; at < others; ++at) add(largest, axis, at);
  }
  return configs;
}

std::vector<std::string> Study::notes() const {
  const std::vector<Config> configs = extremes();
  std::vector<std::string> notes = base.notes();
  std::erase_if(notes, [&](const std::string& note) {
    return std::ranges::any_of(
        configs, [&](const Config& config) { return std::ranges::count(config.notes(), note) == 0; });
  });
  for (const Axis& axis : space.axes()) {
    notes.insert(notes.end(), axis.notes().begin(), axis.notes().end());
    const auto uses_it = [&](const Config& config) { return config.why_unused(axis.key()).empty(); };
    if (axis.is_argument() || std::ranges::any_of(configs, uses_it)) continue;
    notes.push_back(
        fmt::format("varying {} has no effect: {}", axis.key(), configs.front().why_unused(axis.key())));
  }
  return notes;
}

std::vector<std::string> Outcome::columns(const std::vector<std::string>& lane_kinds) {
  std::vector<std::string> names{"simulated_cycles", "status"};
  for (const std::string& kind : lane_kinds) names.push_back(kind + "_utilization");
  names.emplace_back("reason");
  return names;
}

std::vector<std::string> Outcome::cells(std::size_t lane_kinds) const {
  std::vector<std::string> cells{ok() ? std::to_string(cycles) : "", std::string(status_name())};
  for (const double share : utilization) cells.push_back(fmt::format("{:.6f}", share));
  cells.resize(first_utilization_cell + lane_kinds);
  cells.push_back(reason);
  return cells;
}

std::optional<Outcome> Outcome::from_cells(std::span<const std::string> cells) {
  if (cells.size() <= first_utilization_cell) return std::nullopt;
  const auto name = std::ranges::find(status_names, cells[1]);
  if (name == status_names.begin() || name == status_names.end()) return std::nullopt;
  Outcome outcome{.status = static_cast<Status>(name - status_names.begin()), .reason = cells.back()};
  if (!outcome.ok()) return outcome;
  bool read = parse_number(cells[0], outcome.cycles);
  for (std::size_t cell = first_utilization_cell; cell + 1 < cells.size(); ++cell)
    read = read && parse_number(cells[cell], outcome.utilization.emplace_back());
  return read ? std::optional(outcome) : std::nullopt;
}

bool Caveats::add(std::size_t trace, const Caveat& caveat) {
  const auto [kept, is_first] = worst_.try_emplace({trace, caveat.name}, caveat);
  if (std::tie(caveat.count, caveat.text) <= std::tie(kept->second.count, kept->second.text)) return is_first;
  kept->second = caveat;
  return true;
}

Shard Shard::parse(std::string_view text) {
  const std::vector<std::string_view> parts = fields_of(text, '/');
  Shard shard;
  if (parts.size() != 2 || !parse_number(trimmed(parts[0]), shard.number) ||
      !parse_number(trimmed(parts[1]), shard.count) || shard.count == 0 || shard.count > max_rows ||
      shard.number > shard.count) {
    throw Error(fmt::format("a shard is I/N, such as 2/8, with I up to N and N from 1 to {}; not '{}'",
                            with_commas(max_rows), text));
  }
  if (shard.number == 0) shard.number = shard.count;
  return shard;
}

std::vector<std::size_t> Shard::rows(const Study& study) const {
  std::vector<std::size_t> rows;
  for (std::size_t trace = 0; trace < study.traces.size(); ++trace) {
    for (std::size_t point = number - 1; point < study.space.size(); point += count)
      rows.push_back(study.row_of(trace, point));
  }
  return rows;
}

}  // namespace gfsim::sweep
