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
void add_assignments(std::vector<Stated>& stated, const TomlEntry& entry, const std::string& path) {
  const std::string place = fmt::format("{}:{}", path, entry.line);
  if (entry.name != entry.table())
    return stated.push_back({fmt::format("{}={}", entry.key(), fmt::join(entry.values, ",")), place});
  for (const std::string& assignment : entry.values) stated.push_back({assignment, place});
}

void apply_entry(Plan& plan, const TomlEntry& entry, const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  const std::string table = entry.table();
  if (entry.name == "config") {
    plan.config_path = path_from(folder, entry.value(), "configs");
  } else if (entry.name == "graph") {
    plan.graph_path = folder / entry.value();
  } else if (entry.name == "traces" || entry.name == "trace") {
    for (const std::string& name : entry.values) plan.add_trace(name, folder);
  } else if (entry.name == "tokens") {
    plan.tokens_path = folder / entry.value();
  } else if (entry.name == "launch") {
    plan.launch_path = folder / entry.value();
  } else if (entry.name == "sample" || entry.name == "search") {
    if (plan.sample.points > 0) throw Error("give sample or search, not both");
    plan.sample.points = whole_entry(entry, 1);
    plan.sample.adaptive = entry.name == "search";
  } else if (entry.name == "seed") {
    plan.sample.seed = whole_entry(entry, 0);
  } else if (entry.name == "within") {
    plan.within.emplace(entry.value());
  } else if (entry.name == "budget") {
    plan.budget = parse_amount(entry.value(), "a budget");
  } else if (entry.name == "costs") {
    plan.cost_files.emplace_back(plan.costs.size(), folder / entry.value());
  } else if (table == "costs" || table == "cost") {
    add_assignments(plan.costs, entry, path);
  } else if (table == "weights" || table == "weight") {
    add_assignments(plan.weights, entry, path);
  } else if (table == "vary") {
    add_assignments(plan.axes, entry, path);
  } else if (table == "set") {
    add_assignments(plan.assignments, entry, path);
  } else {
    const std::vector<std::string_view> known{"config", "graph",   "traces", "tokens", "launch",
                                              "sample", "search",  "seed",   "within", "budget",
                                              "costs",  "weights", "vary",   "set"};
    const std::string_view near = nearest_name(table, known);
    throw Error(fmt::format("unknown key '{}'{} A sweep's file has {}", printable(entry.name),
                            near.empty() ? "." : fmt::format("; did you mean '{}'?", near),
                            fmt::join(known, ", ")));
  }
}

std::string_view key_of(const Stated& assignment) {
  return trimmed(std::string_view(assignment.text).substr(0, assignment.text.find('=')));
}

}  // namespace

void Stated::read_with(const std::function<void(const std::string&)>& read) const try {
  read(text);
} catch (const Error& error) {
  if (place.empty()) throw;
  throw Error(place + ": " + error.what());
}

Plan Plan::load(const std::string& path) {
  Plan plan{.other_files = {path}};
  for_each_toml_entry(path, [&](const TomlEntry& entry) { apply_entry(plan, entry, path); });
  return plan;
}

void Plan::add_trace(const std::string& name, const std::string& folder) {
  const std::string path = path_from(folder, name, "traces");
  std::error_code ignored;
  const auto same = std::ranges::find_if(trace_paths, [&](const std::string& other) {
    return other == path || (is_stored(path) && std::filesystem::equivalent(other, path, ignored));
  });
  if (same != trace_paths.end()) {
    const std::string& first = trace_names[static_cast<std::size_t>(same - trace_paths.begin())];
    notes.push_back(printable(fmt::format(
        "the trace {0} is given twice, and counts once; to count it twice, give --weight {0}=2", first)));
    return;
  }
  if (trace_paths.size() == max_traces) throw Error(fmt::format("a sweep has at most {} traces", max_traces));
  trace_names.push_back(name);
  trace_paths.push_back(path);
}

void Plan::fix(const Stated& assignment) {
  std::erase_if(axes, [&](const Stated& axis) { return key_of(axis) == key_of(assignment); });
  assignments.push_back(assignment);
}

void Plan::override_axes(const std::vector<Stated>& more) {
  std::vector<bool> replaceable(axes.size(), true);
  for (const Stated& axis : more) {
    std::size_t at = 0;
    while (at < replaceable.size() && !(replaceable[at] && key_of(axes[at]) == key_of(axis))) ++at;
    if (at == replaceable.size()) {
      axes.push_back(axis);
    } else {
      axes[at] = axis;
      replaceable[at] = false;
    }
  }
}

Study Plan::study(Config base, std::vector<std::string> traces) const {
  for (const Stated& assignment : assignments)
    assignment.read_with([&](const std::string& text) { base.set(text); });
  std::vector<Axis> varied;
  for (const Stated& axis : axes)
    axis.read_with([&](const std::string& text) { varied.emplace_back(text, base); });
  return {std::move(base), Space(std::move(varied), sample), std::move(traces)};
}

Criteria Plan::criteria(const Study& study) const {
  Criteria criteria{.within = within, .budget = budget};
  for (std::size_t at = 0; at <= costs.size(); ++at) {
    for (const auto& [before, path] : cost_files) {
      if (before == at) criteria.costs.load(path, study.base);
    }
    if (at < costs.size())
      costs[at].read_with([&](const std::string& text) { criteria.costs.set(text, study.base); });
  }
  for (const Stated& weight : weights)
    weight.read_with([&](const std::string& text) { criteria.set_weight(text, study.traces); });
  return criteria;
}

std::vector<std::string> Plan::files() const {
  std::vector<std::string> paths = trace_paths;
  paths.insert(paths.end(), {config_path, graph_path, tokens_path, launch_path});
  for (const auto& [before, path] : cost_files) paths.push_back(path);
  paths.insert(paths.end(), other_files.begin(), other_files.end());
  return paths;
}

}  // namespace gfsim::sweep
