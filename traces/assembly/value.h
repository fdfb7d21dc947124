// What a program computes with.
#pragma once

#include <bit>
#include <memory>
#include <optional>

#include "traces/assembly/limits.h"
#include "traces/assembly/text/types.h"

namespace gfsim::pto::assembly {

// A value that fits in a register.
struct Word {
  enum class Kind : std::uint8_t {
    nothing,  // sessions and the like, which no record shows
    integer,  // `bits` is the value, wrapped to its type
    real,     // `bits` is a double
    unknown,  // a scalar that nobody gave; `bits` has one bit for each of the Kernel's `needs` that it lacks
    pointer,  // `bits` is the address
    queue,    // `bits` is the id
    unknown_shape,  // a view that is `unknown` but for its address. This and those below have a Handle
    tile,
    multi_tile,
    array,  // `bits` tells the runs of one declaration apart
    view
  };

  std::int64_t bits = 0;
  Kind kind = Kind::nothing;
  DType dtype = DType::unknown;

  double real() const { return std::bit_cast<double>(bits); }
  bool is_scalar() const { return kind == Kind::integer || kind == Kind::real || kind == Kind::unknown; }
};

struct Instruction;

// Where a tile or a view lies. Values share one, so a change shows through all of them.
struct Handle {
  const Type* type = nullptr;  // gives the memory and the layout, or an array's extents
  std::uint64_t address = 0;
  DType dtype = DType::unknown;
  bool is_bound = true;
  std::uint8_t rank = 0;
  std::array<std::int64_t, 2> physical{};                      // of a tile
  std::array<std::int64_t, max_view_rank> shape{}, strides{};  // a tile's shape is the valid one

  // The same as an operand of a record, while the RecordMaker has the storage of this number. Whatever
  // changes the handle sets that to 0.
  mutable const Tile* operand = nullptr;
  mutable std::uint64_t storage = 0;
  const Instruction* allocation = nullptr;  // the `alloc_tile` that made it, if one did
};

struct Value : Word {
  std::shared_ptr<Handle> handle;  // may be left over from an earlier value

  void set(const Word& word) { static_cast<Word&>(*this) = word; }
};

constexpr unsigned width_of(DType dtype) {
  return dtype == DType::boolean ? 1 : bits_of(dtype, Semantics::standard);
}

constexpr std::uint64_t unsigned_bits(const Word& word) {
  return static_cast<std::uint64_t>(word.bits) & (~std::uint64_t{0} >> (64 - width_of(word.dtype)));
}

constexpr Word make_integer(std::uint64_t bits, DType dtype) {
  if (dtype == DType::int64) return {static_cast<std::int64_t>(bits), Word::Kind::integer, dtype};
  const unsigned spare = 64 - width_of(dtype);
  const bool is_signed = dtype != DType::boolean && dtype < DType::uint8;
  bits <<= spare;
  return {is_signed ? static_cast<std::int64_t>(bits) >> spare : static_cast<std::int64_t>(bits >> spare),
          Word::Kind::integer, dtype};
}

constexpr Word make_index(std::int64_t value) { return {value, Word::Kind::integer, DType::int64}; }
constexpr Word make_real(double value, DType dtype) {
  return {std::bit_cast<std::int64_t>(value), Word::Kind::real, dtype};
}

// "12", "-3", "0x40" and "true" are integers of 64 bits, and "1.5" is a double. Anything else is nothing.
std::optional<Word> parse_literal(std::string_view text);
// The text of `arith.constant`, where hexadecimal with a float type is a bit pattern.
std::optional<Word> parse_constant(std::string_view text, DType dtype);
// An integer or a real as one of type `dtype`. Nothing if a real is beyond all integers.
std::optional<Word> converted(const Word& number, DType dtype);
// As a trace writes it.
std::string scalar_text(const Word& scalar);

// Why `view` cannot be an operand of a record; null if it can.
const char* fault_of_view(const Handle& view);
// A view of the type's extents, with no gaps.
Handle dense_view(const Type& type, std::span<const std::int64_t> extents, std::uint64_t address);
// Makes `handle` a tile of this type. A valid extent that the type leaves open is the physical one.
void make_tile(Handle& handle, const Type& type, std::uint64_t address);

}  // namespace gfsim::pto::assembly
