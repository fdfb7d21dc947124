#include "sweep/study.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"

namespace gfsim::sweep {
namespace {

constexpr std::size_t first_utilization_cell = 2;

// With values that are out of range moved into it.
davinci::Config nearest_valid_config(const Study& study, std::size_t point) {
  davinci::Config config = study.base;
  for (std::size_t axis = 0; axis < study.space.axes().size(); ++axis) {
    const davinci::KeySpec& spec = study.space.axes()[axis].spec();
    config.set(spec.key, std::clamp(study.space.value(point, axis), spec.min, spec.max));
  }
  return config;
}

}  // namespace

Study::Study(const davinci::Config& base, Space space_, std::vector<std::string> traces_)
    : base(base), space(std::move(space_)), traces(std::move(traces_)) {
  if (traces.empty()) throw Error("name at least one trace with --trace (see --help)");
  if (rows() > max_rows) {
    throw Error(fmt::format("{} on {} are more than the limit of {} rows; take some points with --sample N",
                            counted(space.size(), "point"), counted(traces.size(), "trace"),
                            with_commas(max_rows)));
  }
}

std::vector<std::string> Study::notes() const {
  std::vector<std::string> notes;
  const std::vector<std::string> at_last = nearest_valid_config(*this, space.size() - 1).notes();
  for (const std::string& note : base.notes()) {
    if (std::ranges::count(at_last, note) > 0) notes.push_back(note);
  }
  for (const Axis& axis : space.axes()) {
    const davinci::Key key = axis.spec().key;
    // Whether `width` counts depends on no other value, and it seems to count wherever it equals the others.
    const bool one_point_tells = key == davinci::Key::width;
    std::string why;
    for (std::size_t point = 0; point < space.size(); ++point) {
      why = nearest_valid_config(*this, point).why_unused(key);
      if (why.empty() != one_point_tells) break;
    }
    if (!why.empty()) notes.push_back(fmt::format("varying {} has no effect: {}", axis.spec().name, why));
  }
  return notes;
}

std::vector<std::string> Outcome::columns() {
  std::vector<std::string> names{"simulated_cycles", "status"};
  for (const std::string_view engine : pto::engine_names)
    names.push_back(fmt::format("{}_utilization", engine));
  names.emplace_back("reason");
  return names;
}

std::vector<std::string> Outcome::cells() const {
  std::vector<std::string> cells{ok() ? std::to_string(cycles) : "",
                                 std::string(status_names[static_cast<std::size_t>(status)])};
  for (const double share : utilization) cells.push_back(ok() ? fmt::format("{:.6f}", share) : "");
  cells.push_back(reason);
  return cells;
}

std::optional<Outcome> Outcome::from_cells(std::span<const std::string> cells) {
  Outcome outcome;
  if (cells.size() != first_utilization_cell + outcome.utilization.size() + 1) return std::nullopt;
  const auto name = std::ranges::find(status_names, cells[1]);
  if (name == status_names.begin() || name == status_names.end()) return std::nullopt;
  outcome.status = static_cast<Status>(name - status_names.begin());
  outcome.reason = cells.back();
  if (!outcome.ok()) return outcome;
  bool read = parse_number(cells[0], outcome.cycles);
  for (std::size_t kind = 0; kind < outcome.utilization.size(); ++kind) {
    read = read && parse_number(cells[first_utilization_cell + kind], outcome.utilization[kind]);
  }
  return read ? std::optional(outcome) : std::nullopt;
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
