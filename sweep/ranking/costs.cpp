#include "sweep/ranking/costs.h"

#include <fmt/format.h>

#include <cmath>

#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"
#include "sweep/toml_entries.h"

namespace gfsim::sweep {

double parse_amount(std::string_view text, std::string_view what) {
  constexpr double max_amount = 1e100;
  double value = 0;
  if (parse_number(trimmed(text), value) && value >= 0 && value <= max_amount) return value;
  throw Error(fmt::format("{} must be a number from 0 up, such as 2.5, not '{}'", what,
                          printable(std::string(trimmed(text)))));
}

void Costs::set(std::string_view term, double cost, const Config& config) {
  constexpr std::size_t max_factors = 8;
  std::vector<std::string> keys;
  for (const std::string_view factor : fields_of(term, '*')) {
    const KeySpec& spec = config.spec_of(keys.emplace_back(trimmed(factor)));
    if (spec.type == KeySpec::Type::choice || spec.type == KeySpec::Type::text)
      throw Error(fmt::format("{} takes a word, so it has no cost per unit", keys.back()));
    cost /= std::pow(10.0, spec.decimals);
  }
  if (keys.size() > max_factors)
    throw Error(fmt::format("a cost is a product of at most {} keys", max_factors));
  std::ranges::sort(keys);
  terms_[keys] = cost;
}

void Costs::set(std::string_view assignment, const Config& config) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw Error(fmt::format("'{}' is not key=cost, as in KEY=4.5", printable(std::string(assignment))));
  }
  set(assignment.substr(0, equals), parse_amount(assignment.substr(equals + 1), "a cost"), config);
}

void Costs::add(std::string_view term, double cost, const Config& config) {
  const std::size_t before = terms_.size();
  set(term, cost, config);
  if (terms_.size() == before) throw Error(fmt::format("{} has two costs", term));
}

void Costs::load(const std::string& path, const Config& config) {
  Costs listed;
  const std::string extension = path.substr(path.rfind('.') + 1);
  if (equal_ignoring_case(extension, "csv") || equal_ignoring_case(extension, "tsv")) {
    listed.load_csv(path, config);
  } else {
    for_each_toml_entry(path, [&](const TomlEntry& entry) {
      const bool in_table = entry.table() == "costs" || entry.table() == "cost";
      listed.add(in_table ? entry.key() : entry.name, parse_amount(entry.value(), "a cost"), config);
    });
  }
  if (listed.empty()) throw Error(path + " has no costs; give a config key and its cost on each line");
  for (const auto& [keys, cost] : listed.terms_) terms_[keys] = cost;
  notes_.insert(notes_.end(), listed.notes_.begin(), listed.notes_.end());
}

double Costs::of(const Config& config) const {
  double sum = 0;
  for (const auto& [keys, per_unit] : terms_) {
    double cost = per_unit;
    for (const std::string& key : keys) cost *= static_cast<double>(config[key]);
    sum += cost;
  }
  // Twelve digits, so that three units at 0.1 cost what one does at 0.3.
  parse_number(fmt::format("{:.12g}", sum), sum);
  return sum;
}

}  // namespace gfsim::sweep
