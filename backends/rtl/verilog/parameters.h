// A block's binding as Verilog parameters.
#pragma once

#include "sim/graph.h"

namespace gfsim::rtl {

// The vectors of a port group. One with no queue still has a lane, since no vector is empty.
struct GroupShape {
  GroupShape(const BlockView& block, std::string_view group);
  std::uint64_t lanes() const { return std::max<std::uint64_t>(count, 1) * rate; }

  std::uint64_t count, rate, bits;
};

// The period of a group's clock: that of its first queue, or else the block's.
Time period_of(const BlockView& block, std::string_view group);

// Every parameter that the block's module may declare, with its value.
std::vector<std::pair<std::string, std::string>> parameters_of(const BlockView& block);

}  // namespace gfsim::rtl
