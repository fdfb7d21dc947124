#include "topologies/davinci/model.h"

#include <fmt/format.h>

#include <algorithm>

#include "topologies/davinci/engines.h"
#include "topologies/davinci/keys.h"
#include "topologies/davinci/topology.h"

namespace gfsim::davinci {
namespace {

// The reference applies keys in the order of the file, so its `width` overrides the widths above it.
std::vector<std::string> widths_above_width(const Config& config) {
  constexpr std::string_view width = "frontend_width.width";
  std::vector<std::string> notes;
  for (const std::string_view own : stage_width_keys) {
    if (config.line_of(own) == 0 || config.line_of(own) > config.line_of(width) ||
        config[own] == config[width])
      continue;
    notes.push_back(fmt::format(
        "line {0} of the config: {1} is {2} here, since width sets only the widths that are not given. The "
        "reference simulator takes {3}, from the width after it. Put width first, and both take {2}",
        config.line_of(own), own, config[own], config[width]));
  }
  return notes;
}

std::vector<std::string> review(const Config& config) {
  std::vector<std::string> notes = widths_above_width(config);
  const std::vector<EngineKind> kinds = engine_kinds(config);
  std::vector<bool> has_work(kinds.size());
  for (const pto::Opcode opcode : opcodes_with_tables(config))
    has_work[kind_that_runs(config, kinds, opcode)] = true;
  for (std::size_t kind = pto::engine_names.size(); kind < kinds.size(); ++kind) {
    if (!has_work[kind])
      notes.push_back(fmt::format(
          R"(nothing runs on the {0} engines: give an [opcode.X] table engine = "{0}")", kinds[kind].name));
  }
  return notes;
}

std::string why_price_is_unused(const Config& config, std::string_view key) {
  if (key == "scalar_cost.default_latency" && config["scalar_cost.unknown_latency"] != 0)
    return "it applies only if scalar_cost.unknown_latency is 0";
  if (key == "cube_cost.unknown_latency") return "every matrix instruction is priced by its size";
  if (has_sized_prices(config)) {
    if (key == "vec_cost.unknown_latency" || key == "tma_cost.unknown_latency")
      return R"(model.price_policy = "sized-v2" has no flat prices)";
  } else if (key.starts_with("vec_cost.slow_") || key == "tma_cost.move_overhead_cycles") {
    return R"(only model.price_policy = "sized-v2" uses it)";
  }
  for (const pto::Opcode opcode : opcodes_with_tables(config)) {
    const pto::OpcodeInfo& info = pto::info_of(opcode);
    if (key == opcode_key(opcode, "bytes_per_cycle") && info.size == pto::SizeRule::zero &&
        info.engine != pto::EngineKind::cube)
      return fmt::format("a {} handles no bytes", info.name);
  }
  return "";
}

std::string why_unused(const Config& config, std::string_view key) {
  const auto overrides_width = [&](std::string_view own) {
    return config.given(own) && config[own] != config[key];
  };
  if (key == "frontend_width.width" && std::ranges::all_of(stage_width_keys, overrides_width))
    return "each of the five widths is given";
  return why_price_is_unused(config, key);
}

FrozenGraph elaborate_model(const Config& config) {
  const System system("davinci");
  build_core(system, config);
  return system.freeze();
}

}  // namespace

const ModelPtr& model() {
  static const ModelPtr model = std::make_shared<const Model>(Model{.name = "davinci",
                                                                    .keys = core_keys(),
                                                                    .elaborate = elaborate_model,
                                                                    .why_unused = why_unused,
                                                                    .review = review});
  return model;
}

}  // namespace gfsim::davinci
