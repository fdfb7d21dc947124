// The facts of each PTO opcode. The table itself is opcodes.def.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gfsim::pto {

enum class EngineKind : std::uint8_t { scalar, vec, cube, tma };
inline constexpr std::array<std::string_view, 4> engine_names{"scalar", "vec", "cube", "tma"};

// The kind of work, which picks the formula of a price. Scalar opcodes have none; those of vec, tma and cube
// follow, in that order. The operands of an `either` say whether it accumulates.
enum class PriceClass : std::uint8_t {
  none,
  elementwise,
  move,
  reduction,
  slow,
  load,
  store,
  transfer,
  product,
  accumulate,
  either
};
inline constexpr auto price_class_names =
    std::to_array<std::string_view>({"none", "elementwise", "move", "reduction", "slow", "load", "store",
                                     "transfer", "product", "accumulate", "either"});

// The bytes that measure the work: none, the largest operand, the first input, or all outputs together.
enum class SizeRule : std::uint8_t { zero, max, in, out };
inline constexpr std::array<std::string_view, 4> size_rule_names{"zero", "max", "in", "out"};

// When an instruction reads its first output as well as writing it.
struct ReadsOutput {
  std::uint8_t input_limit;  // with fewer inputs than this
};

enum class Opcode : std::uint8_t {
#define PTO_OPCODE(name, ...) name,
#include "traces/opcodes.def"
#undef PTO_OPCODE
};

struct OpcodeInfo {
  std::string_view name;
  EngineKind engine;
  bool in_reference;  // whether the reference simulator knows it
  // "none" or "view" if it only binds addresses. Otherwise forms such as "wrs>w", which say what each
  // listed input and output really is: read, written or scratch.
  std::string_view roles;
  ReadsOutput reads_output;
  PriceClass price_class;
  SizeRule size;
};

inline constexpr auto opcodes = [] {
  constexpr ReadsOutput never{0}, always{UINT8_MAX};
  const auto with_fewer_than = [](std::uint8_t inputs) { return ReadsOutput{inputs}; };
  return std::to_array<OpcodeInfo>({
#define PTO_OPCODE(name, engine, in_reference, roles, reads_output, price_class, size) \
  {#name, EngineKind::engine, in_reference, roles, reads_output, PriceClass::price_class, SizeRule::size},
#include "traces/opcodes.def"  // NOLINT(readability-duplicate-include): one table, expanded twice
#undef PTO_OPCODE
  });
}();

constexpr const OpcodeInfo& info_of(Opcode opcode) { return opcodes[static_cast<std::size_t>(opcode)]; }
constexpr std::string_view name_of(Opcode opcode) { return info_of(opcode).name; }
constexpr std::string_view name_of(EngineKind kind) { return engine_names[static_cast<std::size_t>(kind)]; }
constexpr EngineKind engine_of(Opcode opcode) { return info_of(opcode).engine; }

// These read and write nothing, and the sizes of their operands are not used.
constexpr bool only_binds_addresses(Opcode opcode) { return info_of(opcode).roles == "none"; }
// These read and write nothing either: they give a tile's bytes a second shape.
constexpr bool makes_view(Opcode opcode) { return info_of(opcode).roles == "view"; }

}  // namespace gfsim::pto
