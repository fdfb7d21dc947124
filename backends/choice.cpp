#include "backends/choice.h"

#include <algorithm>

#include "backends/jit.h"
#include "backends/rtl/backend.h"
#include "backends/specialized/facts.h"
#include "backends/specialized/shipped.h"
#include "sim/model.h"
#include "support/error.h"

namespace gfsim {

bool in_shipped_family(const Graph& graph) {
  const ShippedFamily family = shipped_family();
  if (outline_of(graph) != family.outline) return false;
  const Facts facts = facts_of(graph, true);
  return std::ranges::all_of(family.facts, [&](const ShippedFamily::Fact& fact) {
    const auto found = facts[fact.block].find(fact.name);
    return found != facts[fact.block].end() && found->second == fact.value;
  });
}

Backend fastest_prebuilt(const FrozenGraph& graph) {
  Backend backend = prebuilt(graph);
  if (in_shipped_family(*graph))
    backend.instantiate = [=] { return make_model(graph, shipped_family().make); };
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
