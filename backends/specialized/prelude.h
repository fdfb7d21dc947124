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
  throw std::logic_error("a provider asks for a number that its BlockSpec does not declare");
}

// In a large graph, blocks of one type share one copy of their code.
template <class Provider>
[[gnu::noinline, gnu::flatten]] void call_work(Provider& block, Time now) {
  block.work(now);
}

}  // namespace gfsim
