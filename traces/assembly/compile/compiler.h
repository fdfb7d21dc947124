// Turns the functions of one launch into flat code. Control flow is in compiler.cpp, the operations that make
// records are in record_ops.cpp, and the others are in plain_ops.cpp.
#pragma once

#include "traces/assembly/compile/functions.h"

namespace gfsim::pto::assembly {

class Compiler {
 public:
  Compiler(Program& program, const Functions& functions) : program_(program), functions_(functions) {}

  // The code of the `reached` functions, with no tile placed yet.
  Kernel compile(const std::vector<std::size_t>& reached);

 private:
  struct Slots {
    Slot first = no_slot;
    std::size_t count = 0;
  };

  void compile_function(std::size_t function);
  // Compiles all but the terminator, which it gives, if the region ends in one.
  const Op* compile_ops(const Region& region);
  // The region's parameters are `parameters`, and what it yields goes to `yielded`.
  void compile_region(const Op& op, const Region& region, Slots parameters, Slots yielded);
  void compile_op(const Op& op);
  void compile_with_regions(const Op& op);
  Slots compile_for(const Op& op);
  Slots compile_if(const Op& op);
  Slots compile_while(const Op& op);
  Slots compile_section(const Op& op);
  void compile_call(const Op& op);
  void emit_move(const Op& op, std::vector<Slot> from, Slots to);

  [[noreturn]] void refuse_launches(const Op& op) const;

  // These say whether `op` is one of theirs.
  bool compile_listed(const Op& op);
  bool compile_view_or_tile(const Op& op);
  bool compile_instruction(const Op& op);
  bool compile_sync(const Op& op);
  bool compile_queue_op(const Op& op);
  void compile_constant(const Op& op);
  void compile_buffer(const Op& op);
  void compile_queue_opening(const Op& op);

  // The reference lasts until the next instruction is made.
  Instruction& emit(const Op& op, Code code, std::vector<Slot> operands = {});
  // The same, and names the results, of which `op` may have up to `results`.
  Instruction& emit_with_results(const Op& op, Code code, std::vector<Slot> operands, std::size_t results);
  Details& add_details(Instruction& instruction, Opcode opcode);
  std::uint32_t here() const { return static_cast<std::uint32_t>(kernel_.code.size()); }

  Slots new_slots(const Op& op, std::size_t count);
  void define(const Op& op, std::string_view name, Slots slots);
  void define_parameters(const Op& op, const Region& region, Slots slots);
  void define_results(const Op& op, Slots slots);
  void forget_names_after(std::size_t count);
  // A number gets a slot of its own.
  Slot slot_of(const Op& op, const Token& operand);
  std::vector<Slot> all_operands(const Op& op);
  std::vector<Slot> tagged(const Op& op, std::string_view tag);
  // `no_slot` if there is none.
  Slot one_tagged(const Op& op, std::string_view tag);

  const Type& result_type(const Op& op, Type::Kind kind);
  std::int64_t integer_attribute(const Op& op, std::string_view key, std::optional<std::int64_t> otherwise,
                                 std::int64_t least, std::int64_t most) const;

  Program& program_;
  const Functions& functions_;
  std::size_t operations_ = 0, bytes_ = 0, values_ = 0;  // over all launches

  Kernel kernel_;
  const std::vector<std::size_t>* reached_ = nullptr;
  std::size_t function_ = 0;
  std::uint32_t slots_ = 0, span_ = 0;
  bool is_confined_ = false;
  std::unordered_map<std::string_view, Slots> names_;
  std::vector<std::string_view> defined_;  // in order, so that a region can forget its own
};

}  // namespace gfsim::pto::assembly
