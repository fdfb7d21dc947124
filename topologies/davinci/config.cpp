#include "topologies/davinci/config.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"

namespace gfsim::davinci {

Config::Config() {
  for (const KeySpec& spec : key_specs()) values_[static_cast<std::size_t>(spec.key)] = spec.initial;
}

Config& Config::set(Key key, std::uint64_t value) {
  const KeySpec& spec = spec_of(key);
  if (value < spec.min || value > spec.max) {
    throw Error(fmt::format("{} must be {}, not {}", spec.name, spec.range(), value));
  }
  values_[static_cast<std::size_t>(key)] = value;
  given_.set(static_cast<std::size_t>(key));
  for (const Key width : width_keys) {
    if (!given(width)) values_[static_cast<std::size_t>(width)] = (*this)[Key::width];
  }
  if (!given(Key::price_policy)) {
    const bool frozen = semantics() == pto::Semantics::frozen;
    values_[static_cast<std::size_t>(Key::price_policy)] =
        static_cast<std::uint64_t>(frozen ? PricePolicy::davincioo_v1 : PricePolicy::sized_v2);
  }
  return *this;
}

std::uint64_t Config::lanes(pto::EngineKind kind) const {
  return (*this)[lane_count_keys[static_cast<std::size_t>(kind)]];
}

std::string Config::why_unused(Key key) const {
  const bool sized = price_policy() == PricePolicy::sized_v2;
  switch (key) {
    case Key::width:
      return std::ranges::all_of(width_keys,
                                 [&](Key width) { return given(width) && (*this)[width] != (*this)[key]; })
                 ? "each of the five widths is given"
                 : "";
    case Key::scalar_default_latency:
      return (*this)[Key::scalar_unknown_latency] != 0 ? "it applies only if scalar_cost.unknown_latency is 0"
                                                       : "";
    case Key::cube_unknown_latency:
      return "every matrix instruction is priced by its size";
    case Key::slow_bandwidth:
    case Key::slow_cycles:
    case Key::move_overhead:
      return sized ? "" : "only model.price_policy = \"sized-v2\" uses it";
    case Key::vec_unknown_latency:
    case Key::tma_unknown_latency:
      return sized ? "model.price_policy = \"sized-v2\" has no flat prices" : "";
    default:
      return "";
  }
}

std::vector<std::string> Config::notes() const {
  std::vector<std::string> notes = reading_notes_;
  for (const KeySpec& spec : key_specs()) {
    const std::string why = (*this)[spec.key] == spec.initial ? "" : why_unused(spec.key);
    if (!why.empty()) notes.push_back(fmt::format("{} has no effect: {}", spec.name, why));
  }
  return notes;
}

std::string Config::to_toml() const {
  std::string toml;
  std::string_view open_table;
  for (const KeySpec& spec : key_specs()) {
    const std::string_view table = spec.name.substr(0, spec.name.find('.'));
    if (table != open_table) toml += fmt::format("{}[{}]\n", toml.empty() ? "" : "\n", open_table = table);
    // A key that follows another stays a comment, so that it follows it in the saved file too.
    const bool follows =
        !given(spec.key) && (spec.key == Key::price_policy || std::ranges::count(width_keys, spec.key) > 0);
    const std::string line =
        fmt::format("{0}{1} = {2}{3}{2}", follows ? "# " : "", spec.name.substr(table.size() + 1),
                    spec.type == KeySpec::Type::choice ? "\"" : "", spec.text((*this)[spec.key]));
    toml += fmt::format("{:<40} # {}\n", line, spec.help);
  }
  return toml;
}

}  // namespace gfsim::davinci
