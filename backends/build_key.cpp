#include "backends/build_key.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "sim/graph_json.h"
#include "support/input.h"
#include "support/process.h"
#include "support/resources.h"

namespace gfsim {
namespace {

constexpr std::size_t max_header_bytes = std::size_t{1} << 22;

std::vector<std::string> quoted_includes(std::string_view source) {
  constexpr std::string_view opening = "#include \"";
  std::vector<std::string> names;
  for (std::size_t at = source.find(opening); at != std::string_view::npos; at = source.find(opening, at)) {
    const bool starts_line = at == 0 || source[at - 1] == '\n';
    at += opening.size();
    if (starts_line) names.emplace_back(source.substr(at, source.find('"', at) - at));
  }
  return names;
}

}  // namespace

BuildKey::BuildKey(const Graph& graph) {
  utsname system{};
  ::uname(&system);
  add(version()).add(system.machine).add(structure_json(graph));
  std::set<const BlockSpec*> seen;
  for (const BlockNode& block : graph.blocks) {
    if (seen.insert(block.spec).second) add_spec(*block.spec);
  }
}

// The length keeps neighbouring items apart.
BuildKey& BuildKey::add(std::string_view text) {
  hash_.update(std::to_string(text.size()) + ":").update(text);
  return *this;
}

BuildKey& BuildKey::add_program(const std::string& name) {
  const std::optional<std::string> path = find_program(name);
  struct stat file{};
  if (!path || ::stat(path->c_str(), &file) != 0) return add(name);
  // One binary can be several programs, told apart by the name that it is called by.
  add(std::filesystem::path(name).filename().string()).add(std::filesystem::canonical(*path).string());
  return add(fmt::format("{} {}.{}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec));
}

BuildKey& BuildKey::add_headers(std::vector<std::string> headers) {
  std::set<std::string> seen;
  for (std::size_t i = 0; i < headers.size(); ++i) {
    if (!seen.insert(headers[i]).second) continue;
    const std::string source = read_text(resource_dir() + "/" + headers[i], max_header_bytes);
    add(headers[i]).add(source);
    std::ranges::move(quoted_includes(source), std::back_inserter(headers));
  }
  return *this;
}

// All but the prose.
void BuildKey::add_spec(const BlockSpec& spec) {
  add(spec.kind).add(spec.provider);
  for (const PortSpec& port : spec.ports) {
    add(fmt::format("port {} {} {} {} {} {} {}", port.name, static_cast<int>(port.direction), port.min,
                    port.max, port.carries, port.mixed, port.marked));
  }
  for (const ParamSpec& param : spec.params) {
    add(fmt::format("param {} {} {} {} {}", param.name, static_cast<int>(param.kind), param.min, param.max,
                    param.port));
    for (const std::string_view choice : param.choices) add(choice);
  }
  for (const GaugeSpec& gauge : spec.gauges) {
    add(fmt::format("gauge {} {} {}", gauge.name, gauge.per, gauge.capacity));
  }
}

}  // namespace gfsim
