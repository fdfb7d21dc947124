#pragma once

#include <tuple>

#include "blocks/compute/record.h"

namespace gfsim {

const BlockSpec& join_spec();

// For blocks that take tokens apart or put them together: the parameter that says which bits go where.
ParamSpec pieces_param();

// The fields of input i are in the tuple under these names.
inline std::string part_prefix(std::size_t input) { return "in" + std::to_string(input) + "_"; }

// A tuple. A `compute` takes it apart with `parts`.
template <class... Ts>
struct Joined : Payload {
  Joined(const Layout& layout, const Stream<Ts>&... inputs)
      : Payload(layout), payloads(inputs.payload()...), layouts{inputs.layout()...} {}
  std::tuple<Ts...> payloads;
  std::vector<Layout> layouts;
};

// For a number of inputs that is not known when compiling.
Stream<Payload> join(const System& system, const std::vector<Wire>& inputs, std::string_view name = "");

template <class... Ts>
Stream<Joined<Ts...>> join(const System& system, std::string_view name, const Stream<Ts>&... inputs) {
  const Wire out = join(system, std::vector<Wire>{inputs...}, name);
  return {out, Joined<Ts...>(out.layout(), inputs...)};
}

template <class... Ts>
Stream<Joined<Ts...>> join(const System& system, const Stream<Ts>&... inputs) {
  return join(system, "", inputs...);
}

// In a compute lambda: `auto [request, grant] = parts(token);`
template <class... Ts>
std::tuple<Record<Ts>...> parts(const Record<Joined<Ts...>>& tuple) {
  std::size_t input = 0;
  const auto next_part = [&]<class T>(const T& payload) {
    FieldValues values(tuple.payload().layouts[input], false);
    values.copy_from(tuple.values(), part_prefix(input++));
    return Record<T>(payload, std::move(values));
  };
  return std::apply([&](const Ts&... payloads) { return std::tuple<Record<Ts>...>{next_part(payloads)...}; },
                    tuple.payload().payloads);
}

}  // namespace gfsim
