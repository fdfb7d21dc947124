#include "sweep/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "support/error.h"
#include "support/nearest.h"
#include "support/parse.h"
#include "support/resources.h"
#include "support/text.h"
#include "sweep/toml_entries.h"

namespace gfsim::sweep {
namespace {

std::string path_from(const std::string& folder, const std::string& name, std::string_view shipped_in) {
  if (folder.empty() || name == "-") return local_or_shipped(name, shipped_in);
  const std::filesystem::path beside = std::filesystem::path(folder) / name;
  std::error_code ignored;
  if (std::filesystem::exists(beside, ignored) || name.find('/') != std::string::npos) return beside;
  const std::filesystem::path shipped = std::filesystem::path(resource_dir()) / shipped_in / name;
  return std::filesystem::is_regular_file(shipped, ignored) ? shipped : beside;
}

std::uint64_t whole_entry(const TomlEntry& entry, std::uint64_t min) {
  std::uint64_t number = 0;
  if (parse_number(entry.value(), number) && number >= min) return number;
  throw Error(fmt::format("{} must be a whole number from {} up, not {}", entry.name, min, entry.value()));
}

// A table of keys, or a list of key=value as on the command line.
std::vector<std::string> assignments_in(const TomlEntry& entry) {
  if (entry.name == entry.table()) return entry.values;
  return {fmt::format("{}={}", entry.key(), fmt::join(entry.values, ","))};
}

void apply_entry(Plan& plan, const TomlEntry& entry, const std::string& folder) {
  const std::string table = entry.table();
  if (entry.name == "config") {
    plan.config_path = path_from(folder, entry.value(), "configs");
  } else if (entry.name == "traces" || entry.name == "trace") {
    for (const std::string& name : entry.values) plan.add_trace(name, folder);
  } else if (entry.name == "sample") {
    plan.sample.points = whole_entry(entry, 1);
  } else if (entry.name == "seed") {
    plan.sample.seed = whole_entry(entry, 0);
  } else if (entry.name == "within") {
    plan.criteria.within.emplace(entry.value());
  } else if (entry.name == "costs") {
    plan.criteria.costs.load(plan.other_inputs.emplace_back(std::filesystem::path(folder) / entry.value()));
  } else if (table == "costs" || table == "cost") {
    for (const std::string& assignment : assignments_in(entry)) plan.criteria.costs.set(assignment);
  } else if (table == "vary") {
    for (const std::string& assignment : assignments_in(entry)) plan.axes.emplace_back(assignment);
  } else if (table == "set") {
    for (const std::string& assignment : assignments_in(entry)) {
      davinci::Config().set(plan.assignments.emplace_back(assignment));  // refuses a bad one at its line
    }
  } else {
    const std::vector<std::string_view> known{"config", "traces", "sample", "seed",
                                              "within", "costs",  "vary",   "set"};
    throw Error(fmt::format("unknown key '{}'{}", entry.name, suggestion(table, known)));
  }
}

}  // namespace

Plan Plan::load(const std::string& path) {
  Plan plan{.other_inputs = {path}};
  const std::string folder = std::filesystem::path(path).parent_path();
  for_each_toml_entry(path, [&](const TomlEntry& entry) { apply_entry(plan, entry, folder); });
  return plan;
}

void Plan::add_trace(const std::string& name, const std::string& folder) {
  const std::string path = path_from(folder, name, "traces");
  if (std::ranges::count(trace_paths, path) > 0) return;
  if (trace_paths.size() == max_traces) throw Error(fmt::format("a sweep has at most {} traces", max_traces));
  trace_names.push_back(name);
  trace_paths.push_back(path);
}

void Plan::fix(const std::string& assignment) {
  const davinci::Config changed = davinci::Config().with(assignment);
  std::erase_if(axes, [&](const Axis& axis) { return changed.given(axis.spec().key); });
  assignments.push_back(assignment);
}

void Plan::override_axes(const std::vector<Axis>& more) {
  std::vector<bool> replaceable(axes.size(), true);
  for (const Axis& axis : more) {
    std::size_t at = 0;
    while (at < replaceable.size() && !(replaceable[at] && &axes[at].spec() == &axis.spec())) ++at;
    if (at == replaceable.size()) {
      axes.push_back(axis);
    } else {
      axes[at] = axis;
      replaceable[at] = false;
    }
  }
}

Study Plan::study() const {
  davinci::Config base = config_path.empty() ? davinci::Config() : davinci::Config::load(config_path);
  for (const std::string& assignment : assignments) base.set(assignment);
  return {base, Space(axes, sample), trace_names};
}

std::vector<std::string> Plan::inputs() const {
  std::vector<std::string> paths = trace_paths;
  paths.push_back(config_path);
  paths.insert(paths.end(), other_inputs.begin(), other_inputs.end());
  return paths;
}

}  // namespace gfsim::sweep
