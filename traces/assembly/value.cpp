#include "traces/assembly/value.h"

#include <fmt/format.h>

#include <cmath>

#include "support/number.h"
#include "support/parse.h"

namespace gfsim::pto::assembly {
namespace {

double half_from_bits(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 0x1f);
  const auto fraction = static_cast<double>(bits & 0x3ff);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 0x1f) magnitude = fraction == 0 ? HUGE_VAL : std::nan("");
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::optional<double> real_from_bits(std::uint64_t bits, DType dtype) {
  switch (dtype) {
    case DType::float64:
      return std::bit_cast<double>(bits);
    case DType::float32:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case DType::bfloat16:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    case DType::float16:
      return half_from_bits(bits);
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<Word> parse_literal(std::string_view text) {
  if (text == "true" || text == "false") return make_index(text == "true");
  const bool is_negative = text.starts_with('-');
  if (const auto magnitude = parse_unsigned(text.substr(is_negative))) {
    if (!is_negative) return make_integer(*magnitude, *magnitude >> 63 != 0 ? DType::uint64 : DType::int64);
    if (*magnitude <= std::uint64_t{1} << 63) return make_integer(0 - *magnitude, DType::int64);
  }
  double real = 0;
  return parse_number(text, real) ? std::optional(make_real(real, DType::float64)) : std::nullopt;
}

std::optional<Word> parse_constant(std::string_view text, DType dtype) {
  const std::optional<Word> literal = parse_literal(text);
  if (!literal || (literal->kind == Word::Kind::real && !is_real(dtype))) return std::nullopt;
  if (!is_real(dtype) || !text.starts_with("0x")) return converted(*literal, dtype);
  const std::optional<double> real = real_from_bits(unsigned_bits(*literal), dtype);
  return real ? std::optional(make_real(*real, dtype)) : std::nullopt;
}

std::optional<Word> converted(const Word& number, DType dtype) {
  if (number.kind == Word::Kind::integer) {
    const auto bits = static_cast<std::uint64_t>(number.bits);
    if (!is_real(dtype)) return make_integer(bits, dtype);
    return make_real(
        number.dtype == DType::uint64 ? static_cast<double>(bits) : static_cast<double>(number.bits), dtype);
  }
  const double real = number.real();
  if (is_real(dtype)) return make_real(real, dtype);
  if (real >= 0 && real < 0x1p64) return make_integer(static_cast<std::uint64_t>(real), dtype);
  if (real < 0 && real >= -0x1p63) return make_integer(0 - static_cast<std::uint64_t>(-real), dtype);
  return std::nullopt;
}

std::string scalar_text(const Word& scalar) {
  if (scalar.kind == Word::Kind::unknown) return "unknown";
  if (scalar.kind == Word::Kind::integer)
    return scalar.dtype == DType::uint64 ? fmt::to_string(unsigned_bits(scalar))
                                         : fmt::to_string(scalar.bits);
  if (std::isnan(scalar.real())) return "nan";
  const std::string text = fmt::to_string(scalar.real());
  return text.find_first_not_of("-0123456789") == text.npos ? text + ".0" : text;
}

const char* fault_of_view(const Handle& view) {
  // Doubles cannot overflow here, and are exact up to the limit on the size.
  double elements = 1, reach = 0;
  for (std::size_t d = 0; d < view.rank; ++d) {
    if (view.shape[d] < 0) return "the view has a negative extent";
    if (view.strides[d] < 0) return "the view has a negative stride";
    const auto extent = static_cast<double>(std::max<std::int64_t>(view.shape[d], 1));
    elements *= extent;
    reach += extent * static_cast<double>(view.strides[d]);
  }
  const double element_bytes = bits_of(view.dtype, Semantics::standard) / 8.0;
  if (elements * element_bytes > static_cast<double>(max_tile_bytes))
    return "a view must be smaller than 1 TiB";
  if (static_cast<double>(view.address) + reach * element_bytes > static_cast<double>(max_address))
    return "the view's addresses must be from 0 to 2^60";
  return nullptr;
}

Handle dense_view(const Type& type, std::span<const std::int64_t> extents, std::uint64_t address) {
  Handle view{.type = &view_type("ND"), .address = address, .dtype = type.dtype};
  view.rank = static_cast<std::uint8_t>(extents.size());
  std::uint64_t stride = 1;
  for (std::size_t d = extents.size(); d-- > 0;) {
    view.shape[d] = extents[d];
    view.strides[d] = static_cast<std::int64_t>(stride);
    stride *= static_cast<std::uint64_t>(extents[d]);
  }
  return view;
}

void make_tile(Handle& handle, const Type& type, std::uint64_t address) {
  handle.storage = 0;
  handle.type = &type;
  handle.address = address;
  handle.dtype = type.dtype;
  handle.is_bound = true;
  handle.rank = 2;
  for (std::size_t d = 0; d < 2; ++d) {
    handle.physical[d] = type.extents[d];
    handle.shape[d] = type.valid[d] == dynamic ? type.extents[d] : std::min(type.valid[d], type.extents[d]);
    handle.strides[d] = type.strides[d];
  }
}

}  // namespace gfsim::pto::assembly
