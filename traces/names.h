// How traces spell dtypes, memories, layouts, units and pipes.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "traces/record.h"

namespace gfsim::pto {

inline constexpr auto dtype_names = std::to_array<std::string_view>(
    {"unknown", "bool", "float4", "float8", "float16", "bfloat16", "float32", "float64", "int4", "int8",
     "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"});
inline constexpr auto tile_type_names =
    std::to_array<std::string_view>({"", "Vec", "Mat", "Left", "Right", "Acc", "Bias", "Scaling", "ScaleLeft",
                                     "ScaleRight", "Ctrl", "Global"});
inline constexpr auto unit_names = std::to_array<std::string_view>({"", "cube", "vector0", "vector1"});
inline constexpr auto pipe_names =
    std::to_array<std::string_view>({"", "S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"});
inline constexpr auto scope_names =
    std::to_array<std::string_view>({"", "group", "vectors", "chip", "buffer"});
inline constexpr auto direction_names = std::to_array<std::string_view>({"c2v", "v2c"});

constexpr std::string_view spelling(Unit unit) { return unit_names[static_cast<std::size_t>(unit)]; }
constexpr std::string_view spelling(Pipe pipe) { return pipe_names[static_cast<std::size_t>(pipe)]; }
constexpr std::string_view spelling(Scope scope) { return scope_names[static_cast<std::size_t>(scope)]; }
constexpr std::string_view spelling(Direction way) { return direction_names[static_cast<std::size_t>(way)]; }
constexpr std::string_view spelling(DType dtype) { return dtype_names[static_cast<std::size_t>(dtype)]; }
constexpr std::string_view spelling(TileType type) { return tile_type_names[static_cast<std::size_t>(type)]; }

// A layout as the CPU simulator writes it: no spaces, names in upper case and key=value lists in lower case.
std::string usual_layout_spelling(std::string_view layout);
// These take the usual spelling.
LayoutTraits layout_traits(std::string_view layout);
bool is_known_layout(std::string_view layout);

}  // namespace gfsim::pto
