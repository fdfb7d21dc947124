// Where the results of TRESHAPE really are. The emitter often lists a view at address 0, so a later operand
// is recognized by its look: its address, shape, dtype, layout and tile type as listed.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "traces/record.h"

namespace gfsim::pto {

class Views {
 public:
  struct Binding {
    std::uint64_t address = 0, previous_address = 0;
    bool used = false;    // read or written at `address`
    bool shared = false;  // two live views have this look, so an operand may be at either address
  };

  bool empty() const { return bindings_.empty(); }
  void bind(const Tile& view, const Tile& source);
  void forget(const Tile& tile);
  // Null if the tile is no view.
  Binding* find(const Tile& tile);

 private:
  struct Look {
    std::uint64_t address;
    DType dtype;
    TileType type;
    std::vector<std::int64_t> shape;
    std::string layout;
  };
  // Compares looks and tiles alike, so that a search copies nothing.
  struct LookOrder {
    using is_transparent = void;
    template <class A, class B>
    bool operator()(const A& a, const B& b) const {
      const auto order = std::tie(a.address, a.dtype, a.type) <=> std::tie(b.address, b.dtype, b.type);
      if (order != 0) return order < 0;
      if (!std::ranges::equal(a.shape, b.shape))
        return std::ranges::lexicographical_compare(a.shape, b.shape);
      return a.layout < b.layout;
    }
  };

  std::map<Look, Binding, LookOrder> bindings_;
};

}  // namespace gfsim::pto
