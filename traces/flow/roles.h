// What the listed tiles of a record really are. A trace may list a tile on the wrong side, and lists
// scratch tiles as inputs.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "traces/record.h"

namespace gfsim::pto {

using Tiles = std::span<const Tile* const>;

// Whether an instruction with so many inputs reads its first output as well as writing it.
constexpr bool reads_first_output(Opcode opcode, std::size_t inputs) {
  return inputs < info_of(opcode).reads_output.input_limit;
}
constexpr bool reads_first_output(const Operation& operation) {
  return reads_first_output(operation.opcode, operation.inputs.size());
}

// The form among the opcode's roles that has the operation's two counts; empty if there is none.
constexpr std::string_view form_of(const Operation& operation) {
  const std::string_view roles = info_of(operation.opcode).roles;
  const std::size_t inputs = operation.inputs.size(), length = inputs + 1 + operation.outputs.size();
  for (std::size_t start = 0, end = 0; start + length <= roles.size(); start = ++end) {
    while (end < roles.size() && roles[end] != ' ') ++end;
    if (end - start == length && roles[start + inputs] == '>') return roles.substr(start, length);
  }
  return {};
}

// An operation's tiles on their true sides and without scratch. Frozen semantics takes them as listed.
class SortedTiles {
 public:
  explicit SortedTiles(const Operation& operation, Semantics semantics = Semantics::standard)
      : inputs(operation.inputs), outputs(operation.outputs) {
    if (semantics == Semantics::frozen) return;
    const std::string_view form = form_of(operation);
    if (form.empty()) return;
    const std::string_view of_inputs = form.substr(0, inputs.size()),
                           of_outputs = form.substr(inputs.size() + 1);
    std::size_t count = 0;
    const auto take = [&](Tiles listed, std::string_view roles, char wanted) {
      for (std::size_t i = 0; i < listed.size(); ++i)
        if (roles[i] == wanted) sorted_[count++] = listed[i];
    };
    take(operation.inputs, of_inputs, 'r');
    take(operation.outputs, of_outputs, 'r');
    inputs = Tiles(sorted_).first(count);
    take(operation.outputs, of_outputs, 'w');
    take(operation.inputs, of_inputs, 'w');
    outputs = Tiles(sorted_).subspan(inputs.size(), count - inputs.size());
  }
  SortedTiles(const SortedTiles&) = delete;
  SortedTiles& operator=(const SortedTiles&) = delete;

  Tiles inputs, outputs;

 private:
  std::array<const Tile*, max_inputs + max_outputs> sorted_;  // left unset: most records never use it
};

}  // namespace gfsim::pto
