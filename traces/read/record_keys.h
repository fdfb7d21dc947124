// The keys of the objects in a record. Any other key is an extra field.
#pragma once

#include <array>
#include <string_view>

namespace gfsim::pto {

// Both formats have these, the first of `line_keys` and of `davincioo_keys`.
enum OperationKey : std::size_t {
  block_idx_key,
  input_tiles_key,
  scalar_inputs_key,
  output_tiles_key,
  fault_key,
  line_key,
  pipe_key,
  unit_key,
  scratch_key,
  sync_key,
  fifo_key,
  first_own_key
};

template <class... Names>
constexpr auto operation_keys_and(Names... own) {
  return std::to_array<std::string_view>({"block_idx", "input_tiles", "scalar_inputs", "output_tiles",
                                          "fault", "line", "pipe", "unit", "scratch", "sync", "fifo",
                                          own...});
}

inline constexpr auto line_keys = operation_keys_and("sequence_id", "opcode", "source");
inline constexpr auto davincioo_keys = operation_keys_and("operand_roles");
inline constexpr auto attribute_keys = std::to_array<std::string_view>({"davincioo", "fault"});
inline constexpr auto tile_keys = std::to_array<std::string_view>(
    {"address", "tile_type", "shape", "layout", "dtype", "strides", "physical", "cache"});
inline constexpr auto scalar_keys = std::to_array<std::string_view>({"dtype", "value"});

}  // namespace gfsim::pto
