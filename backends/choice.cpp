#include "backends/choice.h"

#include <algorithm>

#include "backends/jit.h"
#include "backends/rtl/backend.h"
#include "backends/specialized/known_numbers.h"
#include "backends/specialized/shipped.h"
#include "sim/kernel/provider_machine.h"
#include "support/error.h"

namespace gfsim {
namespace {

const ShippedFamily* shipped_family_of(const Graph& graph) {
  const std::string outline = outline_of(graph);
  KnownNumbers known;
  const auto holds = [&](const ShippedFamily::Number& number) {
    const auto found = known[number.block].find(number.name);
    return found != known[number.block].end() && found->second == number.value;
  };
  for (const ShippedFamily& family : shipped_families()) {
    if (outline != family.outline) continue;
    if (known.empty()) known = known_numbers_of(graph, true);
    if (std::ranges::all_of(family.known, holds)) return &family;
  }
  return nullptr;
}

}  // namespace

bool in_shipped_family(const Graph& graph) { return shipped_family_of(graph) != nullptr; }

Backend fastest_prebuilt(const FrozenGraph& graph) {
  Backend backend = prebuilt(graph);
  if (const ShippedFamily* family = shipped_family_of(*graph))
    backend.instantiate = [=] { return make_model(graph, family->make); };
  return backend;
}

Backend default_backend(const FrozenGraph& graph) {
  const std::optional<Backend> found = find_specialized(graph);
  return found ? *found : fastest_prebuilt(graph);
}

std::vector<std::string> backend_names() { return {"auto", "prebuilt", "specialized", "every-epoch", "rtl"}; }

BackendChoice backend_named(std::string_view name) {
  if (name == "auto") return default_backend;
  if (name == "prebuilt") return fastest_prebuilt;
  if (name == "specialized") return specialized;
  if (name == "every-epoch") return every_epoch;
  if (name == "rtl") return rtl::choice();
  throw Error("unknown back end '" + std::string(name) + "'");
}

}  // namespace gfsim
