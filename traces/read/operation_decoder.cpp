#include "traces/read/operation_decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>

#include "traces/flow/roles.h"
#include "traces/names.h"
#include "traces/read/json_cursor.h"
#include "traces/read/sync_decoder.h"
#include "traces/read/tile_size.h"
#include "traces/write/canonical_text.h"

namespace gfsim::pto {
namespace {

// Finds names whatever their case, and suggests the nearest for one that it does not have.
template <class Value>
class NameTable {
 public:
  explicit NameTable(std::string_view what) : what_(what) {}

  void add(std::string_view name, Value value) {
    names_.push_back(name);
    values_.emplace(name, value);
  }

  Value operator()(Json value) const {
    const std::string_view typed = as_text(value);
    if (const auto exact = values_.find(typed); exact != values_.end()) return exact->second;
    const auto fold = [](unsigned char c) { return std::tolower(c); };
    for (const std::string_view name : names_) {
      if (std::ranges::equal(name, typed, {}, fold, fold)) return values_.at(name);
    }
    refuse_name(what_, typed, names_);
  }

 private:
  std::string_view what_;
  std::vector<std::string_view> names_;
  TextMap<Value> values_;
};

const NameTable<DType>& dtype_table() {
  using enum DType;
  static constexpr std::pair<std::string_view, DType> aliases[] = {
      {"fp4", float4},    {"f4", float4},    {"fp8", float8},    {"f8", float8},      {"fp16", float16},
      {"f16", float16},   {"half", float16}, {"bf16", bfloat16}, {"fp32", float32},   {"f32", float32},
      {"float", float32}, {"fp64", float64}, {"f64", float64},   {"double", float64}, {"i4", int4},
      {"i8", int8},       {"i16", int16},    {"i32", int32},     {"i64", int64},      {"u8", uint8},
      {"u16", uint16},    {"u32", uint32},   {"u64", uint64},    {"boolean", boolean}};
  static const auto table = [] {
    NameTable<DType> names("dtype");
    for (std::size_t i = 0; i < dtype_names.size(); ++i) names.add(dtype_names[i], static_cast<DType>(i));
    for (const auto& [name, dtype] : aliases) names.add(name, dtype);
    return names;
  }();
  return table;
}

DType as_dtype(Json value) { return dtype_table()(value); }

std::string_view as_scalar_dtype(Json value) {
  const std::string_view typed = as_text(value);
  return typed == "enum" || typed == "Enum" || typed == "ENUM" ? "enum" : spelling(as_dtype(value));
}

TileType as_tile_type(Json value) { return as_enum<TileType>(value, "tile_type", tile_type_names); }

bool as_bypass(Json value) {
  static constexpr std::string_view policies[] = {"bypass"};
  return as_choice(value, "cache policy", policies) == 0;
}

std::uint64_t as_address(Json value) {
  if (!value.is_string()) return as_whole(value, std::numeric_limits<std::uint64_t>::max());
  const std::string_view text = as_text(value);
  const bool prefixed = text.starts_with("0x") || text.starts_with("0X");
  const char* const last = text.data() + text.size();
  std::uint64_t hex = 0, decimal = 0;
  const auto as_hex = std::from_chars(text.data() + (prefixed ? 2 : 0), last, hex, 16);
  if (!prefixed) {
    const auto as_decimal = std::from_chars(text.data(), text.data() + text.size(), decimal);
    if (as_decimal.ec == std::errc() && as_decimal.ptr == last && decimal > 9) {
      throw FieldError(fmt::format(
          R"("{0}" could be decimal {0} (0x{0:x}) or hex 0x{0} ({1}); write "0x{0:x}" or "0x{0}")", decimal,
          as_hex.ec == std::errc() ? std::to_string(hex) : "more than 64 bits"));
    }
  }
  if (as_hex.ec != std::errc() || as_hex.ptr != last)
    refuse_value(value, R"(a 64-bit address such as "0x1f00")");
  return hex;
}

std::int64_t as_dimension(Json value) {
  std::int64_t dimension = 0;
  if (value.get(dimension) == simdjson::SUCCESS && dimension >= 0) return dimension;
  if (value.is_number() && value.get_double().value_unsafe() < 0) {
    throw FieldError("a dimension cannot be negative: " + simdjson::minify(value));
  }
  return static_cast<std::int64_t>(as_whole(value, std::numeric_limits<std::int64_t>::max()));
}

// Emitters print whatever an unbound tile's memory held. What does not fit becomes -1.
std::int64_t as_unused_dimension(Json value) {
  std::int64_t dimension = 0;
  if (value.get(dimension) == simdjson::SUCCESS) return dimension;
  if (!value.is_number()) return as_dimension(value);
  const double real = value.get_double().value_unsafe();
  return real > -0x1p63 && real < 0x1p63 ? static_cast<std::int64_t>(real) : -1;
}

void measure_or_refuse(Tile& tile) {
  const SizeFault fault = measure(tile);
  switch (fault) {
    case SizeFault::none:
      return;
    case SizeFault::too_large:
    case SizeFault::physical_too_large:
      throw FieldError(fmt::format("this shape's size overflows the limit of {} bytes", max_tile_bytes),
                       fault == SizeFault::too_large ? "shape" : "physical");
    case SizeFault::past_address_space:
      throw FieldError("this shape's size overflows the end of the 64-bit address space", "shape");
    case SizeFault::strides_rank:
    case SizeFault::physical_rank:
      throw FieldError(
          fmt::format("needs one number for each of the shape's {} dimensions", tile.shape.size()),
          fault == SizeFault::strides_rank ? "strides" : "physical");
    case SizeFault::too_spread:
      throw FieldError("these spread the tile over more than the limit of 2^56 elements", "strides");
  }
}

}  // namespace

Opcode as_opcode(Json value) {
  static const auto table = [] {
    NameTable<Opcode> names("opcode");
    for (std::size_t i = 0; i < opcodes.size(); ++i) names.add(opcodes[i].name, static_cast<Opcode>(i));
    return names;
  }();
  return table(value);
}

bool as_flag(Json value) {
  if (!value.is_bool()) refuse_value(value, "true or false");
  return value.get_bool().value_unsafe();
}

std::uint64_t as_id(Json value) {
  if (!value.is_number()) refuse_value(value, "a number");
  return as_whole(value, max_exact_integer);
}

void OperationDecoder::decode_source(Json value, Annotations& annotations) {
  static constexpr std::string_view keys[] = {"file", "line", "column"};
  const Fields fields(value, keys, nullptr);
  annotations.source_file = arena_->copy(fields.get(0, as_text));
  if (fields.has(1)) annotations.source_line = fields.get(1, as_id);
  if (fields.has(2)) annotations.source_column = fields.get(2, as_id);
}

Operation& OperationDecoder::decode(Opcode opcode, const Fields& fields, DecodedRecord& record) {
  const bool binds = only_binds_addresses(opcode);
  Operation& operation = arena_->make<Operation>();
  operation.opcode = opcode;
  operation.inputs = fields.get(input_tiles_key, [&](Json list) { return tiles(list, max_inputs, binds); });
  operation.outputs =
      fields.get(output_tiles_key, [&](Json list) { return tiles(list, max_outputs, binds); });
  if (fields.has(scalar_inputs_key)) {
    operation.scalars = fields.get(scalar_inputs_key, [&](Json list) { return scalars(list); });
  }
  if (fields.has(scratch_key))
    operation.scratch = fields.get(scratch_key, [&](Json list) { return tiles(list, max_scratch, binds); });
  decode_synchronization(fields, operation, remarks_, *arena_);
  operation.fault = fields.has(fault_key) && fields.get(fault_key, as_flag);
  if (operation.inputs.size() == max_inputs && reads_first_output(operation)) {
    throw FieldError(fmt::format("input_tiles: the limit is {}, counting the output that {} reads",
                                 max_inputs, name_of(opcode)));
  }
  record.operation = &operation;
  if (fields.has(block_idx_key)) record.block = fields.get(block_idx_key, as_uint32);
  if (fields.has(line_key)) record.program_line = fields.get(line_key, as_uint32);
  return operation;
}

void OperationDecoder::start_afresh() {
  layouts_.clear();
  lasting_ = std::make_shared<Arena>();
}

std::span<const Tile* const> OperationDecoder::tiles(Json list, std::size_t max_count, bool shapes_unused) {
  const auto items = as_list(list, max_count);
  const auto decoded = arena_->make_array<const Tile*>(items.size());
  for_each_item(items, [&](Json item, std::size_t index) {
    Tile& tile = arena_->make<Tile>();
    decode_tile(item, shapes_unused, tile);
    decoded[index] = &tile;
  });
  return decoded;
}

void OperationDecoder::decode_tile(Json value, bool shape_unused, Tile& tile) {
  enum : std::size_t {
    address_key,
    type_key,
    shape_key,
    layout_key,
    dtype_key,
    strides_key,
    physical_key,
    cache_key
  };
  const Fields fields(value, tile_keys, &remarks_);
  tile.address = fields.get(address_key, as_address);
  tile.dtype = fields.get(dtype_key, as_dtype);
  if (fields.has(type_key)) tile.type = fields.get(type_key, as_tile_type);
  const Layout found = fields.has(layout_key)
                           ? fields.get(layout_key, [&](Json text) { return layout(text); })
                           : Layout{.traits = {.absent = true}};
  tile.layout = found.text;
  tile.traits = found.traits;
  const auto as_shape = [&](Json list) { return shape(list, shape_unused); };
  tile.shape = fields.get(shape_key, as_shape);
  if (fields.has(strides_key)) tile.strides = fields.get(strides_key, as_shape);
  if (fields.has(physical_key)) tile.physical = fields.get(physical_key, as_shape);
  tile.bypasses_cache = fields.has(cache_key) && fields.get(cache_key, as_bypass);
  if (!shape_unused) measure_or_refuse(tile);
}

std::span<const std::int64_t> OperationDecoder::shape(Json list, bool unused) {
  const auto items = as_list(list, max_rank);
  const auto dimensions = arena_->make_array<std::int64_t>(items.size());
  for_each_item(items, [&](Json item, std::size_t index) {
    dimensions[index] = unused ? as_unused_dimension(item) : as_dimension(item);
  });
  return dimensions;
}

OperationDecoder::Layout OperationDecoder::layout(Json value) {
  const std::string_view typed = as_text(value);
  if (const auto known = layouts_.find(typed); known != layouts_.end()) return known->second;
  const std::string_view usual = lasting_->copy(usual_layout_spelling(typed));
  if (!is_known_layout(usual)) {
    remarks_.add(
        fmt::format("the layout {} is not a known one; if it is misspelt, and the tile has no tile_type, "
                    "the tile may be put in the wrong memory",
                    excerpt(typed)));
  }
  return layouts_[lasting_->copy(typed)] = {usual, layout_traits(usual)};
}

std::span<const Scalar> OperationDecoder::scalars(Json list) {
  const auto items = as_list(list, max_scalars);
  const auto decoded = arena_->make_array<Scalar>(items.size());
  for_each_item(items, [&](Json item, std::size_t index) { decoded[index] = decode_scalar(item); });
  return decoded;
}

Scalar OperationDecoder::decode_scalar(Json object) {
  const auto as_value = [&](Json value) {
    if (value.is_string()) return arena_->copy(as_text(value));
    if (value.is_double()) return arena_->copy(fmt::format("{}", value.get_double().value_unsafe()));
    if (!value.is_number() && !value.is_bool()) refuse_value(value, "a string or a number");
    return arena_->copy(simdjson::minify(value));
  };
  const Fields fields(object, scalar_keys, &remarks_);
  return {fields.get(0, as_scalar_dtype), fields.get(1, as_value)};
}

}  // namespace gfsim::pto
