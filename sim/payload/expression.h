// A pure function of a token and the graph's constants, as plain data.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/payload/field.h"
#include "sim/payload/operation.h"

namespace gfsim {

inline constexpr std::size_t max_expression_nodes = 1U << 16;

// The values that a constant may take.
struct Range {
  Word min = 0, max = ~Word{0};
  bool operator==(const Range&) const = default;
};
using ConstantRanges = std::map<std::string, Range, std::less<>>;

struct Expression {
  struct Node {
    Op op = Op::literal;
    std::array<std::uint32_t, 3> args{};  // earlier nodes
    Word value = 0;                       // a literal's value, or which element of a field
    std::string name;                     // of a field or constant
    // Set by freezing:
    Field field;                 // the one element that is read
    std::uint32_t constant = 0;  // position among the graph's constants
  };

  std::vector<Node> nodes;
  std::vector<std::uint32_t> results;
};

}  // namespace gfsim
