#include "traces/flow/views.h"

#include <utility>

namespace gfsim::pto {

void Views::bind(const Tile& view, const Tile& source) {
  const Binding* of_source = find(source);
  const std::uint64_t address = of_source != nullptr ? of_source->address : source.address;
  Binding* binding = find(view);
  if (binding == nullptr) {
    bindings_.emplace(Look{view.address,
                           view.dtype,
                           view.type,
                           {view.shape.begin(), view.shape.end()},
                           std::string(view.layout)},
                      Binding{address});
  } else if (binding->address != address) {
    binding->shared = binding->shared || !binding->used;
    binding->previous_address = std::exchange(binding->address, address);
    binding->used = false;
  }
}

void Views::forget(const Tile& tile) {
  if (const auto found = bindings_.find(tile); found != bindings_.end()) bindings_.erase(found);
}

Views::Binding* Views::find(const Tile& tile) {
  const auto found = bindings_.find(tile);
  return found == bindings_.end() ? nullptr : &found->second;
}

}  // namespace gfsim::pto
