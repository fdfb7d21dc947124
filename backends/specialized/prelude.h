// What generated translation units use besides the providers.
#pragma once

#include <initializer_list>

#include "sim/binding.h"

#define GFSIM_OTHER_HEADERS "gfsim was built from other headers, or on another standard library; rebuild it"

namespace gfsim {

struct BoundNumber {
  std::string_view name;
  std::uint64_t value;
};

consteval std::uint64_t bound_number(std::string_view name, std::string_view part,
                                     std::initializer_list<BoundNumber> binding) {
  for (const BoundNumber& number : binding) {
    if (number.name.starts_with(name) && number.name.substr(name.size()) == part) return number.value;
  }
  return not_known;
}

void inline_turn(auto& block, Time now, Wakes& wakes, std::size_t slot, Time period) {
  Turn turn{now, wakes};
  block.work(turn);
  wakes = block.end(turn, slot, period);
}

// In a large graph, blocks of one type share one copy of their code.
[[gnu::noinline, gnu::flatten]] Wakes call_turn(auto& block, Time now) { return take_turn(block, now); }

}  // namespace gfsim
