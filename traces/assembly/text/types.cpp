#include "traces/assembly/text/types.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/nearest.h"
#include "support/parse.h"
#include "support/text.h"
#include "traces/assembly/limits.h"
#include "traces/names.h"
#include "traces/target.h"

namespace gfsim::pto::assembly {
namespace {

DType scalar_named(std::string_view name) {
  using enum DType;
  static constexpr auto table = std::to_array<std::pair<std::string_view, DType>>({{"index", int64},
                                                                                   {"i32", int32},
                                                                                   {"f32", float32},
                                                                                   {"i64", int64},
                                                                                   {"f16", float16},
                                                                                   {"bf16", bfloat16},
                                                                                   {"i1", boolean},
                                                                                   {"i8", int8},
                                                                                   {"i16", int16},
                                                                                   {"i4", int4},
                                                                                   {"f64", float64},
                                                                                   {"ui8", uint8},
                                                                                   {"ui16", uint16},
                                                                                   {"ui32", uint32},
                                                                                   {"ui64", uint64},
                                                                                   {"!pto.hif8", float8}});
  if (name.starts_with("si")) name.remove_prefix(1);
  for (const auto& [spelled, dtype] : table) {
    if (spelled == name) return dtype;
  }
  // A packed pair of 4-bit floats counts as one element.
  return name.starts_with("f8") || name.starts_with("!pto.f8") || name.starts_with("!pto.f4") ? float8
                                                                                              : unknown;
}

// `name<item, item, ...>`
struct Atom {
  std::string_view name;
  std::vector<std::string_view> items;

  explicit Atom(std::string_view text) : name(text.substr(0, text.find('<'))) {
    std::size_t depth = 0, start = name.size() + 1;
    for (std::size_t at = start; at < text.size(); ++at) {
      if (depth == 0 && (text[at] == ',' || text[at] == '>')) {
        items.push_back(trimmed(text.substr(start, at - start)));
        start = at + 1;
      } else if (text[at] == '<') {
        ++depth;
      } else if (text[at] == '>') {
        --depth;
      }
    }
  }

  // The value of the item `key=value`.
  std::string_view option(std::string_view key, std::string_view otherwise = "") const {
    for (const std::string_view item : items) {
      const std::size_t equals = item.find('=');
      if (equals != item.npos && trimmed(item.substr(0, equals)) == key)
        return trimmed(item.substr(equals + 1));
    }
    return otherwise;
  }
};

std::int64_t extent_in(std::string_view text, std::string_view what) {
  std::int64_t extent = dynamic;
  text = trimmed(text);
  if (text != "?" && (!parse_number(text, extent) || extent < dynamic))
    throw Error(fmt::format("the type needs a number for {}, not {}", what, in_quotes(text)));
  return extent;
}

class TypeParser {
 public:
  explicit TypeParser(const Aliases& aliases) : aliases_(aliases) {}

  Type parse(std::string_view text) {
    using enum Type::Kind;
    const Atom atom(text);
    type_.dtype = scalar_named(text);
    if (atom.name == "!pto.vreg" || atom.name == "!pto.mask" || atom.name.starts_with("!pto.vmi"))
      throw Error(in_quotes(text) + " is at the register level, and gfsim runs only the tile level of PTO");
    if (atom.items.empty()) {
      type_.kind = type_.dtype == DType::unknown ? other : scalar;
    } else if (atom.name == "!pto.ptr" || atom.name.empty()) {
      if (!is_global(atom))
        throw Error("a pointer into on-chip memory is at the register level: " + in_quotes(text));
      type_.kind = pointer;
      read_element(atom.items[0]);
    } else if (atom.name == "!pto.tensor_view" || atom.name == "!pto.partition_tensor_view" ||
               (atom.name == "memref" && is_global(atom))) {
      type_.kind = view;
      read_element(read_extents(atom.items[0]));
    } else if (atom.name == "!pto.local_array" || atom.name == "!pto.eventid_array") {
      type_.kind = array;
      read_element(read_extents(atom.name == "!pto.local_array" ? atom.items[0]
                                                                : std::string(atom.items[0]) + "xi32"));
    } else if (atom.name == "!pto.tile_buf") {
      type_.kind = tile;
      read_tile(atom);
    } else if (atom.name == "!pto.multi_tile_buf") {
      type_.kind = multi_tile;
      const Atom inner(resolved(atom.items[0]));
      read_tile(inner.items.empty() ? atom : inner);
      const std::int64_t count = extent_in(atom.option("count"), "count");
      if (count < 1 || count > 4096) throw Error("count must be from 1 to 4,096");
      type_.count = static_cast<std::uint64_t>(count);
    }
    return std::move(type_);
  }

 private:
  std::string_view resolved(std::string_view text) const {
    const auto found = aliases_.find(text);
    return found == aliases_.end() ? text : found->second.text;
  }

  bool is_global(const Atom& atom) const {
    const std::string_view space = resolved(atom.items.back());
    return atom.items.size() == 1 || space.starts_with("strided") ||
           Token{space, Token::Kind::atom}.content() == "gm";
  }

  void read_element(std::string_view name) {
    type_.dtype = scalar_named(resolved(trimmed(name)));
    if (type_.dtype == DType::unknown) throw Error("unknown element type " + in_quotes(name));
  }

  // Reads "16x?x" of "16x?xf32", and gives the rest.
  std::string_view read_extents(std::string_view text) {
    while (text.find_first_of("0123456789?-") == 0 && text.find('x') != text.npos) {
      if (type_.extents.size() == max_view_rank)
        throw Error(fmt::format("a type may have at most {} dimensions", max_view_rank));
      type_.extents.push_back(extent_in(text.substr(0, text.find('x')), "each extent"));
      text = trimmed(text.substr(text.find('x') + 1));
    }
    return text;
  }

  void read_tile(const Atom& atom) {
    std::vector<std::int64_t>& extents = type_.extents;
    std::vector<std::string_view> valid;
    if (const std::string_view loc = atom.option("loc"); !loc.empty()) {
      type_.memory = memory_named(loc);
      read_element(atom.option("dtype"));
      extents = {extent_in(atom.option("rows"), "rows"), extent_in(atom.option("cols"), "cols")};
      valid = {atom.option("v_row", "?"), atom.option("v_col", "?")};
    } else {
      type_.memory = memory_named(atom.items[0]);
      read_element(read_extents(atom.items.size() > 1 ? atom.items[1] : ""));
      if (!atom.option("valid").empty()) valid = fields_of(atom.option("valid"), 'x');
    }
    const auto fits = [](std::int64_t extent) { return extent >= 1 && extent <= max_tile_extent; };
    if (extents.size() != 2 || !std::ranges::all_of(extents, fits) || (!valid.empty() && valid.size() != 2))
      throw Error(
          fmt::format("a tile has rows and columns, each from 1 to {}", with_commas(max_tile_extent)));
    for (std::size_t d = 0; d < 2; ++d)
      type_.valid[d] = valid.empty() ? extents[d] : extent_in(valid[d], "valid");
    read_layout(atom);
    if (type_.slot_bytes() > max_tile_bytes) throw Error("a tile must be smaller than 1 TiB");
  }

  void read_layout(const Atom& atom) {
    const std::string_view outer = atom.option("blayout", "row_major"),
                           inner = atom.option("slayout", "none_box");
    const bool by_rows = outer == "row_major";
    if (!by_rows && outer != "col_major") throw Error("unknown blayout " + in_quotes(outer));
    if (atom.option("compact") == "2") ++type_.extents[by_rows ? 1 : 0];
    std::int64_t box_rows = 1, box_columns = 1;
    if (inner == "none_box") {
      type_.layout = by_rows ? "ND" : "DN";
    } else {
      if (inner != "row_major" && inner != "col_major") throw Error("unknown slayout " + in_quotes(inner));
      const std::string_view fractal = atom.option("fractal", "512");
      if (fractal != "32" && fractal != "512" && fractal != "1024")
        throw Error("fractal must be 32, 512 or 1024, not " + in_quotes(fractal));
      box_rows = 16;
      box_columns = fractal == "1024" ? 16
                    : fractal == "32" ? 2
                                      : 256 / bits_of(type_.dtype, Semantics::standard);
      if (fractal == "512" && inner == "col_major") std::swap(box_rows, box_columns);
      type_.layout =
          fmt::format("{}inner={},fractal_size={}", by_rows ? "" : "outer=col_major,", inner, fractal);
    }
    type_.strides =
        by_rows ? std::array{type_.extents[1], box_rows} : std::array{box_columns, type_.extents[0]};
    type_.traits = layout_traits(type_.layout);
  }

  const Aliases& aliases_;
  Type type_;
};

Type view_with_layout(const std::string& layout) {
  Type type;
  type.kind = Type::Kind::view;
  type.layout = layout;
  type.traits = layout_traits(layout);
  return type;
}

}  // namespace

std::uint64_t aligned(std::uint64_t size, TileType memory) {
  const std::uint64_t alignment = on_chip_memory(memory)->alignment;
  return (size + alignment - 1) / alignment * alignment;
}

std::uint64_t Type::slot_bytes() const {
  return aligned(bytes_of(static_cast<std::uint64_t>(extents[0] * extents[1]), dtype), memory);
}

TileType memory_named(std::string_view loc) {
  std::vector<std::string_view> known;
  for (const OnChipMemory& memory : on_chip_memories) {
    if (memory.loc == loc) return memory.type;
    known.push_back(memory.loc);
  }
  throw Error("unknown memory " + in_quotes(loc) + suggestion(loc.substr(0, 64), known));
}

bool is_type(const Token& token) {
  if (token.kind != Token::Kind::word && token.kind != Token::Kind::atom) return false;
  return token.text[0] == '!' || token.text.starts_with("memref<") || token.text.starts_with("vector<") ||
         scalar_named(token.text) != DType::unknown;
}

Type parse_type(std::string_view text, const Aliases& aliases) { return TypeParser(aliases).parse(text); }

const Type& view_type(std::string_view layout) {
  static const std::array types{view_with_layout("ND"), view_with_layout("DN"), view_with_layout("NZ")};
  return types[layout == "DN" ? 1 : layout == "NZ" ? 2 : 0];
}

}  // namespace gfsim::pto::assembly
