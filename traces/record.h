// One record of a PTO instruction trace, whichever format it came from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "traces/opcode.h"

namespace gfsim::pto {

// Readers refuse what exceeds these.
inline constexpr std::size_t max_inputs = 16;  // an output that is also read counts as one
inline constexpr std::size_t max_outputs = 16;
inline constexpr std::size_t max_scratch = 16;
inline constexpr std::size_t max_scalars = 64;
inline constexpr std::size_t max_rank = 16;
inline constexpr std::size_t max_record_bytes = std::size_t{1} << 20;  // of text
inline constexpr std::size_t max_nesting = 64;                         // of lists and objects in a record
inline constexpr std::size_t max_blocks = 4096;                        // distinct values of block_idx
inline constexpr std::size_t max_dependency_reach = std::size_t{1}
                                                    << 18;  // records, if ids follow no pattern
inline constexpr std::uint64_t max_tile_bytes = (std::uint64_t{1} << 40) - 1;
inline constexpr std::uint64_t max_issue_time = (std::uint64_t{1} << 47) - 1;

enum class Semantics : std::uint8_t { standard, frozen };

enum class DType : std::uint8_t {
  unknown,
  boolean,
  float4,
  float8,
  float16,
  bfloat16,
  float32,
  float64,
  int4,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64
};

struct DTypeBits {
  DType dtype;
  std::uint8_t standard, frozen;  // the reference takes every dtype that it does not know as 32 bits
};
inline constexpr auto dtype_bits = std::to_array<DTypeBits>({{DType::unknown, 8, 32},
                                                             {DType::boolean, 8, 8},
                                                             {DType::float4, 4, 4},
                                                             {DType::float8, 8, 8},
                                                             {DType::float16, 16, 16},
                                                             {DType::bfloat16, 16, 16},
                                                             {DType::float32, 32, 32},
                                                             {DType::float64, 64, 32},
                                                             {DType::int4, 4, 32},
                                                             {DType::int8, 8, 8},
                                                             {DType::int16, 16, 32},
                                                             {DType::int32, 32, 32},
                                                             {DType::int64, 64, 64},
                                                             {DType::uint8, 8, 32},
                                                             {DType::uint16, 16, 32},
                                                             {DType::uint32, 32, 32},
                                                             {DType::uint64, 64, 64}});
static_assert(std::ranges::is_sorted(dtype_bits, {}, &DTypeBits::dtype));

constexpr unsigned bits_of(DType dtype, Semantics semantics) {
  const DTypeBits& bits = dtype_bits[static_cast<std::size_t>(dtype)];
  return semantics == Semantics::frozen ? bits.frozen : bits.standard;
}

enum class TileType : std::uint8_t {
  absent,
  vec,
  mat,
  left,
  right,
  acc,
  bias,
  scaling,
  scale_left,
  scale_right,
  ctrl,
  global
};

// What the model asks of a layout string.
struct LayoutTraits {
  bool absent = false;
  bool nd_or_dn = false;
  bool nz = false;
  bool fractal_1024 = false;
  bool inner_row_major = false;
};

struct Tile {
  std::uint64_t address = 0;
  std::uint64_t elements = 0;  // 0 for an empty shape, and for the unused shape of an address binding
  std::span<const std::int64_t> shape;
  // Each is empty, or as long as `shape`. Strides are in elements, and `shape` is the valid part of
  // `physical`.
  std::span<const std::int64_t> strides, physical;
  std::string_view layout;  // empty if absent
  DType dtype = DType::unknown;
  TileType type = TileType::absent;
  LayoutTraits traits;
  bool bypasses_cache = false;  // a Global operand that does not pass through L2

  std::uint64_t bytes(Semantics semantics) const { return (elements * bits_of(dtype, semantics) + 7) / 8; }
};

struct Scalar {
  std::string_view dtype, value;
};

// A core of a block. Each has on-chip memories of its own.
enum class Unit : std::uint8_t { absent, cube, vector0, vector1 };

// The in-order pipes of a unit. Only a barrier names `all`.
enum class Pipe : std::uint8_t { absent, s, v, m, mte1, mte2, mte3, fix, all };

// Who shares a signal: a block's cube and vector cores, its vector cores, every core, or one core's pipes.
enum class Scope : std::uint8_t { absent, group, vectors, chip, buffer };

// Two pipes and an id are a flag within a unit. One pipe and an id are a signal, and one pipe alone a
// barrier.
struct Sync {
  Pipe first = Pipe::absent, second = Pipe::absent;
  Scope scope = Scope::absent;
  bool has_id = false;
  std::uint32_t id = 0;

  bool present() const { return first != Pipe::absent; }
  bool is_flag() const { return second != Pipe::absent; }
  bool operator==(const Sync&) const = default;
};

enum class Direction : std::uint8_t { c2v, v2c };

// One use of a queue between a block's cube core and its vector cores.
struct Fifo {
  std::uint64_t index = 0;  // how many operations of this opcode the unit did on this queue before
  std::uint32_t id = 0, slots = 0;
  Direction direction = Direction::c2v;
  std::uint8_t split = 0;  // 1 or 3 halves the rows between the vector cores, and 2 or 4 the columns

  bool operator==(const Fifo&) const = default;
};

// What an instruction does. Real traces repeat few of these, so records may share one.
struct Operation {
  std::span<const Tile* const> inputs, outputs;
  std::span<const Scalar> scalars;
  std::span<const Tile* const> scratch;  // work space: clobbered, and no source of data
  const Fifo* fifo = nullptr;            // null if absent
  Sync sync;
  Opcode opcode = Opcode::BARRIER;
  bool fault = false;
  // As stated. `unit_of` and `pipe_of` in traces/pipes.h fill in what is absent.
  Unit unit = Unit::absent;
  Pipe pipe = Pipe::absent;
};

// What JSON Lines cannot say. Of these a program gives only the source, from an operation's `loc(...)`.
struct Annotations {
  std::span<const std::uint64_t> dependencies;  // distances back among the records of the same block
  std::uint64_t issue_time = 0;
  std::string_view source_file;  // empty if the record names no source
  std::uint64_t source_line = 0, source_column = 0;
};

struct Record {
  const Operation* operation = nullptr;
  const Annotations* annotations = nullptr;  // null if there are none
  std::uint64_t sequence = 0;                // a label; if absent, the position within the block
  std::uint64_t line = 0;                    // in the trace file
  std::uint32_t block = 0;
  std::uint32_t program_line = 0;  // the field `line`: where in its program the record was made; 0 if absent
};

// Consecutive records. What they point to stays valid, and unchanged, while `storage` is held.
struct Batch {
  std::vector<Record> records;
  std::shared_ptr<const void> storage;
};

}  // namespace gfsim::pto
