#include "sweep/costs.h"

#include <fmt/format.h>

#include <cmath>

#include "support/csv_reader.h"
#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"
#include "sweep/toml_entries.h"

namespace gfsim::sweep {

void Costs::set(std::string_view key, std::string_view cost) {
  constexpr double max_cost = 1e100;
  const davinci::KeySpec& spec = davinci::find_key(trimmed(key));
  if (spec.type == davinci::KeySpec::Type::choice) {
    throw Error(fmt::format("{} takes a word, so it has no cost per unit", spec.name));
  }
  double value = 0;
  if (!parse_number(trimmed(cost), value) || !(value >= 0 && value <= max_cost)) {
    throw Error(
        fmt::format("the cost of {} must be a number from 0 up, such as 2.5, not '{}'", spec.name, cost));
  }
  per_unit_[spec.key] = value;
}

void Costs::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw Error(fmt::format("'{}' is not key=cost, as in vec.count=4.5", assignment));
  }
  set(assignment.substr(0, equals), assignment.substr(equals + 1));
}

void Costs::load(const std::string& path) {
  Costs listed;
  const std::string extension = path.substr(path.rfind('.') + 1);
  if (equal_ignoring_case(extension, "csv") || equal_ignoring_case(extension, "tsv")) {
    listed.load_csv(path);
  } else {
    for_each_toml_entry(path, [&](const TomlEntry& entry) {
      const bool in_table = entry.table() == "costs" || entry.table() == "cost";
      listed.set(in_table ? entry.key() : entry.name, entry.value());
    });
  }
  if (listed.empty()) throw Error(path + " has no costs; write lines such as vec.count = 4.5");
  for (const auto& [key, cost] : listed.per_unit_) per_unit_[key] = cost;
}

void Costs::load_csv(const std::string& path) {
  CsvReader rows{InputFile(path)};
  std::vector<std::string> cells;
  for (bool first = true; rows.next(cells); first = false) {
    if (cells.size() < 2) rows.lines().fail("a row is a key and its cost, as in vec.count,4.5");
    if (first && cells[0].find('.') == std::string::npos) continue;  // a header
    try {
      const std::size_t before = per_unit_.size();
      set(cells[0], cells[1]);
      if (per_unit_.size() == before) throw Error(cells[0] + " has two costs");
    } catch (const Error& error) {
      rows.lines().fail(error.what());
    }
  }
}

bool Costs::covers(davinci::Key key) const {
  const auto listed = [&](davinci::Key each) { return per_unit_.contains(each); };
  return listed(key) || (key == davinci::Key::width && std::ranges::any_of(davinci::width_keys, listed));
}

double Costs::of(const davinci::Config& config) const {
  double sum = 0;
  for (const auto& [key, cost] : per_unit_) sum += cost * static_cast<double>(config[key]);
  // Twelve digits, so that three units at 0.1 cost what one does at 0.3.
  parse_number(fmt::format("{:.12g}", sum), sum);
  return sum;
}

Margin::Margin(std::string_view percentage) {
  constexpr double max_percent = 1e6;
  const std::string_view text = trimmed(percentage);
  const bool marked = text.ends_with('%');
  double percent = 0;
  if (!parse_number(trimmed(text.substr(0, text.size() - (marked ? 1 : 0))), percent) ||
      !(percent >= 0 && percent <= max_percent)) {
    throw Error(fmt::format("a margin is a percentage from 0 up, such as 3%, not '{}'", text));
  }
  if (!marked && percent > 0 && percent < 1) {
    throw Error(fmt::format("{0} could mean {0}% or {1:g}%; write it with its % sign", text, 100 * percent));
  }
  parts_ = static_cast<std::uint64_t>(std::llround(percent * (whole / 100.0)));
}

}  // namespace gfsim::sweep
