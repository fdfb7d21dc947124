#include "topologies/davinci/engines.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/nearest.h"
#include "support/text.h"

namespace gfsim::davinci {
namespace {

[[noreturn]] void refuse_key(const Config& config, const std::string& key, const std::string& why) {
  const std::uint64_t line = config.line_of(key);
  throw Error(
      fmt::format("{}{}: {}", line == 0 ? "" : fmt::format("line {} of the config: ", line), key, why));
}

}  // namespace

std::vector<EngineKind> engine_kinds(const Config& config) {
  std::vector<EngineKind> kinds;
  const auto add = [&](std::string_view name, const std::string& key) {
    kinds.push_back({std::string(name), key, config[key]});
  };
  for (const std::string_view name : pto::engine_names) add(name, fmt::format("{}.count", name));
  for (const std::string& name : config.names_in("engine")) {
    const std::string key = fmt::format("engine.{}.count", name);
    if (std::ranges::count(pto::engine_names, name) > 0)
      refuse_key(config, key, fmt::format("every core has {0} engines; set {0}.count", name));
    if (std::isalpha(static_cast<unsigned char>(name[0])) == 0)
      refuse_key(config, key, "the name of a kind starts with a letter");
    add(name, key);
  }
  return kinds;
}

std::size_t kind_that_runs(const Config& config, std::span<const EngineKind> kinds, pto::Opcode opcode) {
  const std::string key = opcode_key(opcode, "engine");
  if (!config.given(key)) return static_cast<std::size_t>(pto::engine_of(opcode));
  const std::string name = config.text(key);
  const auto kind = std::ranges::find(kinds, name, &EngineKind::name);
  if (kind != kinds.end()) return static_cast<std::size_t>(kind - kinds.begin());
  std::vector<std::string_view> names(kinds.size());
  std::ranges::transform(kinds, names.begin(),
                         [](const EngineKind& each) { return std::string_view(each.name); });
  const std::string_view nearest = nearest_name(name, names);
  refuse_key(config, key,
             fmt::format("there is no kind of engine '{0}'; {1}declare it with engine.{0}.count = 1",
                         printable(name),
                         nearest.empty() ? "" : fmt::format("did you mean '{}'? If not, ", nearest)));
}

std::vector<pto::Opcode> opcodes_with_tables(const Config& config) {
  std::vector<pto::Opcode> found;
  for (const std::string& name : config.names_in("opcode"))
    found.push_back(static_cast<pto::Opcode>(std::ranges::find(pto::opcodes, name, &pto::OpcodeInfo::name) -
                                             pto::opcodes.begin()));
  return found;
}

std::string opcode_key(pto::Opcode opcode, std::string_view member) {
  return fmt::format("opcode.{}.{}", pto::name_of(opcode), member);
}

}  // namespace gfsim::davinci
