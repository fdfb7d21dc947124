// Compiles the operations on scalars, pointers, views and tile handles.
#include <fmt/format.h>

#include "support/error.h"
#include "support/text.h"
#include "traces/assembly/compile/compiler.h"

namespace gfsim::pto::assembly {
namespace {

// An operation whose operands go to its instruction just as they are written.
struct Listed {
  Code code;
  std::size_t operands, results;
  Type::Kind result = Type::Kind::other;  // `other` if it need not state a type
  std::int64_t immediate = 0;
};
constexpr std::size_t any_number = ~std::size_t{0};

const std::unordered_map<std::string_view, Listed>& listed_ops() {
  using enum Code;
  using Kind = Type::Kind;
  const auto binary = [](Code code) { return Listed{code, 2, 1, Kind::scalar}; };
  const auto unary = [](Code code) { return Listed{code, 1, 1, Kind::scalar}; };
  static const std::unordered_map<std::string_view, Listed> table{
      {"arith.addi", binary(add)},
      {"arith.subi", binary(subtract)},
      {"arith.muli", binary(multiply)},
      {"arith.andi", binary(bit_and)},
      {"arith.ori", binary(bit_or)},
      {"arith.xori", binary(bit_xor)},
      {"arith.shli", binary(shift_left)},
      {"arith.shrsi", binary(shift_right)},
      {"arith.shrui", binary(shift_right_unsigned)},
      {"arith.minsi", binary(min)},
      {"arith.maxsi", binary(max)},
      {"arith.minui", binary(min_unsigned)},
      {"arith.maxui", binary(max_unsigned)},
      {"arith.divsi", binary(divide)},
      {"arith.remsi", binary(remainder)},
      {"arith.floordivsi", binary(divide_down)},
      {"arith.ceildivsi", binary(divide_up)},
      {"arith.divui", binary(divide_unsigned)},
      {"arith.remui", binary(remainder_unsigned)},
      {"arith.ceildivui", binary(divide_up_unsigned)},
      {"arith.cmpi", binary(compare)},
      {"arith.cmpf", binary(compare_reals)},
      {"arith.addf", binary(add_reals)},
      {"arith.subf", binary(subtract_reals)},
      {"arith.mulf", binary(multiply_reals)},
      {"arith.divf", binary(divide_reals)},
      {"arith.minimumf", binary(min_real)},
      {"arith.maximumf", binary(max_real)},
      {"arith.negf", unary(negate)},
      {"arith.index_cast", unary(cast)},
      {"arith.trunci", unary(cast)},
      {"arith.extsi", unary(cast)},
      {"arith.sitofp", unary(cast)},
      {"arith.extui", unary(zero_extend)},
      {"arith.index_castui", unary(zero_extend)},
      {"arith.uitofp", unary(zero_extend)},
      {"arith.fptosi", unary(cast)},
      {"arith.fptoui", unary(cast)},
      {"arith.extf", unary(cast)},
      {"arith.truncf", unary(cast)},
      {"arith.select", {select, 3, 1}},
      {"pto.get_block_idx", {block_index, 0, 1}},
      {"pto.get_block_num", {block_count, 0, 1}},
      {"pto.get_subblock_idx", {subblock_index, 0, 1}},
      {"pto.get_subblock_num", {subblock_count, 0, 1}},
      {"pto.trap", {trap, any_number, 0}},
      {"pto.addptr", {add_pointer, 2, 1}},
      {"pto.get_tensor_view_dim", {view_extent, 2, 1}},
      {"pto.get_tensor_view_stride", {view_stride, 2, 1}},
      {"pto.declare_global", {declare_view, 0, 1, Kind::view}},
      {"pto.declare_tile", {declare_tile, 0, 1, Kind::tile}},
      {"pto.tassign", {assign, 2, 1}},
      {"pto.multi_tile_get", {pick_slot, 2, 1}},
      {"pto.treshape", {reshape, 1, 1, Kind::tile}},
      {"pto.bitcast", {reshape, 1, 1, Kind::tile}},
      {"pto.set_validshape", {set_valid, 3, 0}},
      {"pto.get_validshape", {get_valid, 1, 2, Kind::other, 0b11}},
      {"pto.tile_valid_rows", {get_valid, 1, 1, Kind::other, 0b01}},
      {"pto.tile_valid_cols", {get_valid, 1, 1, Kind::other, 0b10}},
      {"pto.declare_local_array", {declare_array, 0, 1, Kind::array}},
      {"pto.declare_eventid_array", {declare_array, 0, 1, Kind::array}},
      {"pto.local_array_get", {array_get, any_number, 1}},
      {"pto.eventid_array_get", {array_get, any_number, 1}},
      {"pto.local_array_set", {array_set, any_number, 0}},
      {"pto.eventid_array_set", {array_set, any_number, 0}},
      {"pto.load_scalar", {load_scalar, 2, 1}},
      {"pto.store_scalar", {store_scalar, 3, 0}}};
  return table;
}

bool does_nothing(std::string_view name) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"pto.set_ffts", "pto.cmo.cacheinvalid", "pto.print", "pto.set_quant_scalar", "pto.set_quant_vector",
       "pto.comm.build_async_session", "pto.make_prefetch_async_context", "pto.get_prefetch_async_session"});
  return std::ranges::count(names, name) > 0;
}

// False if the predicate is unknown.
bool set_predicate(Instruction& comparison, std::string_view predicate) {
  static constexpr auto relations =
      std::to_array<std::pair<std::string_view, int>>({{"eq", is_equal},
                                                       {"ne", is_less | is_greater},
                                                       {"lt", is_less},
                                                       {"le", is_less | is_equal},
                                                       {"gt", is_greater},
                                                       {"ge", is_greater | is_equal}});
  const std::string_view prefixes = comparison.code == Code::compare ? "su" : "ou";
  const char prefix =
      predicate.size() == 3 && prefixes.find(predicate[0]) != prefixes.npos ? predicate[0] : ' ';
  const auto* const found = std::ranges::find(relations, predicate.substr(prefix == ' ' ? 0 : 1),
                                              &std::pair<std::string_view, int>::first);
  if (found == relations.end()) return false;
  comparison.immediate = found->second | (prefix == 'u' ? is_unordered : 0);
  comparison.dtype = DType::boolean;
  if (prefix == 'u' && comparison.code == Code::compare) comparison.code = Code::compare_unsigned;
  return true;
}

std::vector<Slot> joined(std::initializer_list<std::vector<Slot>> parts) {
  std::vector<Slot> all;
  for (const std::vector<Slot>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// Null if the strides decide.
const Type* stated_layout(const Op& op) {
  const std::string_view layout = op.attribute_text("layout");
  if (layout.empty()) return nullptr;
  return &view_type(equal_ignoring_case(layout, "dn")   ? "DN"
                    : equal_ignoring_case(layout, "nz") ? "NZ"
                                                        : "ND");
}

}  // namespace

const Type& Compiler::result_type(const Op& op, Type::Kind kind) {
  static constexpr auto kind_names = std::to_array<std::string_view>(
      {"result", "scalar", "pointer", "view", "tile", "multi_tile_buf", "array"});
  const Type* const type = op.types.empty() ? nullptr : &program_.type_of(op.types.back(), op);
  if (type == nullptr || (kind != Type::Kind::other && type->kind != kind))
    program_.fail(
        op, fmt::format("it must end in the type of its {}", kind_names[static_cast<std::size_t>(kind)]));
  return *type;
}

std::int64_t Compiler::integer_attribute(const Op& op, std::string_view key,
                                         std::optional<std::int64_t> otherwise, std::int64_t least,
                                         std::int64_t most) const {
  const Token* const value = op.attribute(key);
  if (value == nullptr && otherwise) return *otherwise;
  const std::optional<Word> number =
      value == nullptr ? std::nullopt : parse_constant(value->text, DType::int64);
  if (!number || number->bits < least || number->bits > most)
    program_.fail(op,
                  fmt::format("it needs the attribute {}, a whole number from {} to {}", key, least, most));
  return number->bits;
}

void Compiler::compile_constant(const Op& op) {
  const bool is_truth = op.words.size() == 1 && (op.words[0].is_word("true") || op.words[0].is_word("false"));
  const DType dtype = is_truth ? DType::boolean : result_type(op, Type::Kind::other).dtype;
  if (dtype == DType::unknown)
    return define_results(op, new_slots(op, 1));  // a vector, which no record shows
  const std::string_view text = is_truth                  ? op.words[0].text
                                : op.operands.size() == 1 ? op.operands[0].token.text
                                                          : "";
  const std::optional<Word> value = parse_constant(text, dtype);
  if (!value) program_.fail(op, "it needs one number of its type");
  Instruction& constant = emit_with_results(op, Code::constant, {}, 1);
  constant.dtype = dtype;
  constant.immediate = value->bits;
}

bool Compiler::compile_listed(const Op& op) {
  const auto found = listed_ops().find(op.name);
  if (found == listed_ops().end()) {
    if (!does_nothing(op.name)) return false;
    all_operands(op);
    define_results(op, new_slots(op, op.result_count()));
    return true;
  }
  const Listed& listed = found->second;
  if (listed.operands != any_number && op.operands.size() != listed.operands)
    program_.fail(
        op, fmt::format("it takes {}, not {}", counted(listed.operands, "operand"), op.operands.size()));
  Instruction& instruction = emit_with_results(op, listed.code, all_operands(op), listed.results);
  instruction.immediate = listed.immediate;
  if (listed.result != Type::Kind::other) {
    instruction.type = &result_type(op, listed.result);
    instruction.dtype = instruction.type->dtype;
  }
  const bool takes_integers = listed.code >= Code::add && listed.code < Code::add_reals;
  const bool takes_reals =
      listed.code == Code::negate || (listed.code >= Code::add_reals && listed.code <= Code::compare_reals);
  if (is_real(instruction.dtype) ? takes_integers : takes_reals)
    program_.fail(op, takes_reals ? "its type must be a float" : "its type must be an integer");
  if (listed.code == Code::compare || listed.code == Code::compare_reals) {
    if (op.words.empty() || !set_predicate(instruction, op.words[0].content()))
      program_.fail(op, "it needs a predicate that ends in eq, ne, lt, le, gt or ge");
  }
  if (listed.code == Code::load_scalar) add_details(instruction, Opcode::LOAD_SCALAR);
  if (listed.code == Code::store_scalar) add_details(instruction, Opcode::STORE_SCALAR);
  kernel_.loads_scalars |= listed.code == Code::load_scalar;
  kernel_.depends_on_block |= listed.code == Code::block_index;
  return true;
}

bool Compiler::compile_view_or_tile(const Op& op) {
  const std::string_view name = op.name;
  const auto require = [&](bool holds, std::string_view form) {
    if (!holds) program_.fail(op, fmt::format("expected {}", form));
  };
  const bool is_old_partition =
      name == "pto.subview" && std::ranges::count(op.operands, "offsets", &Operand::tag) > 0;
  if (name == "pto.alloc_tile" || name == "pto.alloc_multi_tile") {
    const std::vector operands{one_tagged(op, "addr"), one_tagged(op, "valid_row"),
                               one_tagged(op, "valid_col")};
    require(op.operands.size() + static_cast<std::size_t>(std::ranges::count(operands, no_slot)) == 3,
            "no operands but addr, valid_row and valid_col");
    emit_with_results(op, Code::allocate, operands, 1).type =
        &result_type(op, name == "pto.alloc_tile" ? Type::Kind::tile : Type::Kind::multi_tile);
  } else if (name == "pto.make_tensor_view" || name == "pto.partition_view" || is_old_partition) {
    const bool makes = name == "pto.make_tensor_view";
    const auto base = tagged(op, ""), first = tagged(op, makes ? "shape" : "offsets"),
               second = tagged(op, makes ? "strides" : "sizes");
    require(
        base.size() == 1 && first.size() == second.size() && !first.empty() && first.size() <= max_view_rank,
        fmt::format(
            "{}, with 1 to {} values in each list",
            makes ? "%pointer, shape = [...], strides = [...]" : "%view, offsets = [...], sizes = [...]",
            max_view_rank));
    Instruction& view = emit_with_results(op, makes ? Code::make_view : Code::partition_view,
                                          joined({base, first, second}), 1);
    view.type = stated_layout(op);
  } else if (name == "pto.subview" || name == "pto.subset") {
    const auto corner = tagged(op, ""), sizes = tagged(op, "sizes"), valid = tagged(op, "valid");
    require(corner.size() == 3 && sizes.size() == 2 && (valid.empty() || valid.size() == 2),
            "%tile[%row, %column] sizes [R, C]");
    Instruction& part = emit_with_results(op, name == "pto.subset" ? Code::subset : Code::subview,
                                          joined({corner, sizes, valid}), 1);
    if (op.types.size() > 1) part.type = &result_type(op, Type::Kind::tile);
  } else if (name == "pto.ptrtoint" || name == "pto.inttoptr" || name == "pto.castptr" ||
             name == "builtin.unrealized_conversion_cast") {
    require(op.operands.size() == 1, "one operand");
    // A pointer's type may be written as no more than `<f16>`.
    const bool is_bare = !op.words.empty() && op.words.back().text.starts_with('<') &&
                         (op.types.empty() || op.words.back().text.data() > op.types.back().text.data());
    const Type& type = is_bare ? program_.type_of(op.words.back(), op) : result_type(op, Type::Kind::other);
    const Code code = type.kind == Type::Kind::pointer  ? Code::cast_pointer
                      : type.kind == Type::Kind::scalar ? Code::cast
                                                        : Code::move;
    emit_with_results(op, code, all_operands(op), 1).dtype = type.dtype;
  } else if (name == "pto.reserve_buffer" || name == "pto.import_reserved_buffer") {
    compile_buffer(op);
  } else {
    return false;
  }
  return true;
}

// A buffer is a constant. One without a `base` gets its value when the tiles have their addresses.
void Compiler::compile_buffer(const Op& op) {
  const Op* reservation = &op;
  if (op.name == "pto.import_reserved_buffer") {
    const std::optional<std::size_t> peer = functions_.find(op.attribute_text("peer_func"), function_);
    // Only the peer uses the address, so one side of a pipe can run without the other.
    if (!peer) return define_results(op, new_slots(op, 1));
    if (!functions_[*peer].buffers.contains(op.attribute_text("name"))) {
      program_.fail(
          op, fmt::format("no function {} reserves a buffer {}", in_quotes(op.attribute_text("peer_func")),
                          in_quotes(op.attribute_text("name"))));
    }
    reservation = functions_[*peer].buffers.at(op.attribute_text("name"));
  }
  const std::int64_t base = integer_attribute(*reservation, "base", dynamic, 0, INT32_MAX);
  Instruction& buffer = emit_with_results(op, Code::constant, {}, 1);
  buffer.dtype = DType::int32;
  buffer.immediate = base;
  if (base != dynamic) return;
  const auto bytes =
      static_cast<std::uint64_t>(integer_attribute(*reservation, "size", std::nullopt, 0, INT32_MAX));
  try {
    kernel_.buffers.push_back(
        {here() - 1, reservation, memory_named(reservation->attribute_text("location")), bytes});
  } catch (const Error& error) {
    program_.fail(*reservation, error.what());
  }
}

}  // namespace gfsim::pto::assembly
