#include "backends/choice.h"

#include "backends/jit.h"
#include "backends/rtl/backend.h"
#include "support/error.h"

namespace gfsim {

Backend default_backend(const FrozenGraph& graph) {
  const std::optional<Backend> found = find_specialized(graph);
  return found ? *found : prebuilt(graph);
}

std::vector<std::string> backend_names() { return {"auto", "prebuilt", "specialized", "every-epoch", "rtl"}; }

BackendChoice backend_named(std::string_view name) {
  if (name == "auto") return default_backend;
  if (name == "prebuilt") return prebuilt;
  if (name == "specialized") return specialized;
  if (name == "every-epoch") return every_epoch;
  if (name == "rtl") return rtl::choice();
  throw Error("unknown back end '" + std::string(name) + "'");
}

}  // namespace gfsim
