// A program made ready to run: flat code in which values are numbered slots, and tiles have their addresses.
#pragma once

#include <deque>
#include <unordered_map>

#include "traces/assembly/text/syntax.h"
#include "traces/assembly/value.h"
#include "traces/launch.h"

namespace gfsim::pto::assembly {

// A value's place in the frame of its function.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = ~Slot{0};

// clang-format off
enum class Code : std::uint8_t {
  // Scalars
  constant, select, cast, zero_extend, negate,
  add, subtract, multiply, bit_and, bit_or, bit_xor, shift_left, shift_right, shift_right_unsigned,
  min, max, min_unsigned, max_unsigned, compare, compare_unsigned,
  divide, remainder, divide_down, divide_up, divide_unsigned, remainder_unsigned, divide_up_unsigned,
  add_reals, subtract_reals, multiply_reals, divide_reals, min_real, max_real, compare_reals,
  block_index, block_count, subblock_index, subblock_count,
  // Control
  move, jump, jump_unless, enter_loop, repeat_loop, enter_section, call, leave, trap,
  // Pointers, views and tiles
  add_pointer, cast_pointer, make_view, partition_view, view_extent, view_stride, declare_view,
  allocate, declare_tile, assign, pick_slot, subview, subset, reshape, set_valid, get_valid,
  // Scalars in memory
  declare_array, array_get, array_set, load_scalar, store_scalar,
  // Queues between cores
  open_queue, queue_allocate, queue_push, queue_pop, queue_free,
  // Other records
  tile_instruction, sync
};
// clang-format on

enum class CoreKind : std::uint8_t { none, cube, vector };

// Which operands an instruction writes.
enum class Form : std::uint8_t { ins_outs, write_first, read_first, read_all };

// A comparison is true for the outcomes that it has.
enum Outcome : std::uint8_t { is_less = 1, is_equal = 2, is_greater = 4, is_unordered = 8 };

struct QueueSettings {
  std::uint64_t slot_bytes = 0;
  std::uint32_t slots = 0, local_slots = 0;
  std::uint8_t directions = 0;  // 1 for cube to vector, and 2 for the reverse
};

// What an instruction needs beyond its operands, if it makes a record or opens a queue.
struct Details {
  const Annotations* annotations = nullptr;
  std::uint32_t line = 0;
  Opcode opcode = Opcode::BARRIER;
  Form form = Form::ins_outs;
  std::size_t first_output = 0;  // among the operands
  std::size_t data_inputs = 0;   // any further input tiles are scratch
  bool last_input_is_scratch = false, last_output_is_scratch = false, bypasses_cache = false;
  Sync sync;
  Fifo fifo;  // but for its index and slots
  bool names_queue =
      false;  // the last operand or the result is the queue, so `fifo` lacks id and direction too
  QueueSettings queue;
};

struct Instruction {
  Code code = Code::constant;
  DType dtype = DType::int64;  // of a scalar result
  bool is_confined = false;    // to one kind of core, by a section or by its function
  std::uint32_t steps = 1;
  Slot result = no_slot;       // the first of them
  std::uint32_t target = 0;    // an instruction to jump to, or a function to call
  std::int64_t immediate = 0;  // a constant's bits, a comparison's outcomes, a placed address, ...
  std::vector<Slot> operands;
  const Type* type = nullptr;  // of the result
  const Details* details = nullptr;
  const Op* op = nullptr;
  std::uint32_t span = 0;  // the innermost that holds it
};

// The instructions of one operation with regions. Span 0 is all the code.
struct Span {
  std::uint32_t begin = 0, end = 0, parent = 0;
  bool is_loop = false;
};

// Its parameters are its first slots.
struct Function {
  const Op* op = nullptr;
  CoreKind kind = CoreKind::none;
  std::uint32_t begin = 0, end = 0, slots = 0;
};

struct Argument {
  Word word;
  Handle handle;  // of a tile or a view
  // For those that the launch fills in block by block, the Code that gives the value; else `constant`.
  Code source = Code::constant;
  // For a pointer or a view: what scalar loads find there, or else the bit of `needs` that they lack.
  const std::vector<Word>* data = nullptr;
  std::int64_t need = 0;
};

struct Entry {
  std::uint32_t function = 0;
  std::vector<Argument> arguments;
};

struct CorePlan {
  Unit unit = Unit::absent;
  std::uint32_t entry = 0;
};

// A constant that is to hold the address of a `reserve_buffer`.
struct BufferUse {
  std::uint32_t instruction = 0;
  const Op* reservation = nullptr;
  TileType memory = TileType::vec;
  std::uint64_t bytes = 0;
};

// One launch: a function, or a cube function and a vector function that run side by side.
struct Kernel {
  std::vector<Instruction> code;
  std::vector<Span> spans{Span{}};
  std::vector<Function> functions;  // in text order
  std::vector<BufferUse> buffers;
  std::vector<Entry> entries;
  std::vector<CorePlan> cores;
  std::vector<std::string> needs{
      "--fill V"};                     // the options that nobody gave; bit 63 stands for all from there on
  std::int64_t missing_arguments = 0;  // the bits of those that are arguments
  bool has_both_kinds = false, loads_scalars = false, depends_on_block = false;
  std::uint32_t subblocks = 1;
};

// The pointer or view that is argument number p lies at (p + 1) << argument_shift.
inline constexpr unsigned argument_shift = 40;

// Nothing in it changes once it is made, so threads may share it.
struct Program {
  // A program that cannot run with this launch is an Error.
  Program(std::string text, std::string name, const Launch& launch);

  Source source;
  Syntax syntax;
  Target target = Target::a3;
  std::uint32_t blocks = 1;
  std::optional<Word> fill;
  std::vector<Kernel> kernels;  // each block runs them in turn

  // What the kernels point to.
  std::unordered_map<std::string_view, Type> types;
  std::map<std::string, std::vector<Word>, std::less<>> data;
  std::deque<Details> details;
  std::deque<Annotations> annotations;
  std::map<std::string_view, std::string> origin_files;

  [[noreturn]] void fail(const Op& op, std::string_view message) const {
    source.fail(op.place, op.name, message);
  }
  // A malformed type is an Error about `op`.
  const Type& type_of(const Token& token, const Op& op);
};

}  // namespace gfsim::pto::assembly
