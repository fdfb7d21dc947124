// One core running one launch. It can stop after any record, and go on later.
// Control flow is in core.cpp; the other files of this folder each run one sort of instruction.
#pragma once

#include "traces/assembly/run/record_maker.h"

namespace gfsim::pto::assembly {

// What the user should hear about. Only the first of each kind is told.
enum class Remark : std::uint8_t { used_data, left_parent, clamped, past_memory };

// Each has the block that it is about, and its text.
using Remarks = std::map<std::pair<Remark, TileType>, std::pair<std::uint32_t, std::string>>;

// Steps and records.
struct Work {
  double steps = 0, records = 0;
};

// What the cores of a run share.
struct Session {
  const Program& program;
  RunLimits limits;
  RecordMaker* maker = nullptr;  // if null, records are only counted
  // A sketch estimates the size of a run: no core waits, and each scf.for takes only its middle turn.
  bool is_sketch = false;
  Work skipped = {};  // by a sketch
  std::uint32_t block = 0;
  std::uint64_t sequence = 0;  // within the block
  std::uint64_t steps = 0, records = 0, queue_operations = 0;
  std::uint64_t next_checkpoint = 0;  // the step at which to look at the limits and for a cancellation
  Remarks remarks = {};
  Draft draft = {};

  Work work() const {
    return {static_cast<double>(steps) + skipped.steps, static_cast<double>(records) + skipped.records};
  }
};

enum class Stop : std::uint8_t { finished, waiting, batch_full };

class Core {
 public:
  Core(Session& session, const Kernel& kernel, const CorePlan& plan);

  // `cores` are all those of the launch, this one included.
  Stop run(std::span<const Core> cores);
  bool is_finished() const { return frames_.empty(); }
  // The instruction that it would run next.
  const Instruction& instruction() const { return *next_; }
  Unit unit() const { return unit_; }

 private:
  using Kind = Word::Kind;

  struct Frame {
    const Instruction* call = nullptr;  // null for the entry
    std::size_t base = 0, end = 0;      // in `stack_`
    bool is_confined = false;           // by a caller
  };

  // One end of the queues with one id.
  struct Queue {
    std::uint32_t id = 0;
    QueueSettings settings;
    Word global;                                           // the address of the slots in global memory
    std::optional<Handle> tensor;                          // gives the strides of a slot there
    std::array<Word, 2> buffers;                           // the consumer's on-chip address, by Direction
    std::array<std::array<std::uint64_t, 4>, 2> counts{};  // by Direction, and Code from `queue_allocate` on
  };

  struct Stored {
    Word word;
    std::int64_t generation = 0;  // of an array
  };

  // core.cpp
  void checkpoint();
  void push_frame(const Function& function, const Instruction* call);
  void enter_loop(const Instruction& loop);
  void finish_sketched_loop();
  void call(const Instruction& call);
  void leave(const Instruction& leave);
  void select(const Instruction& instruction);
  void move(std::span<const Slot> from, Value* to);
  CoreKind kind() const {
    return unit_ == Unit::absent ? CoreKind::none : unit_ == Unit::cube ? CoreKind::cube : CoreKind::vector;
  }
  // Whether cores of both kinds pass through this instruction.
  bool is_shared(const Instruction& instruction) const {
    return kernel_.has_both_kinds && !instruction.is_confined && !frames_.back().is_confined;
  }

  // scalars.cpp
  Word compute_integer(const Instruction& instruction) const;
  Word compute_real(const Instruction& instruction) const;
  Word cast(const Instruction& instruction) const;
  Word launch_value(Code code, DType dtype) const;
  // The result of an operation whose operands are not all of the kind that it `expects`.
  Word unknown_result(const Instruction& instruction, std::string_view expects) const;

  // handles.cpp
  Word offset_pointer(const Value& pointer, std::int64_t elements) const;
  void declare_view(const Type& type);
  void measure_view(const Instruction& instruction);
  void allocate(const Instruction& instruction);
  void run_on_tile(const Instruction& instruction);
  void make_view(const Instruction& instruction);
  void partition_view(const Instruction& instruction);
  void take_part(const Instruction& instruction);
  void set_valid(Handle& tile, std::size_t dimension, std::int64_t extent);
  void check_tile(const Handle& tile, std::uint64_t count = 1);
  void check_view(const Handle& view) const;

  // records.cpp
  void run_instruction(const Instruction& instruction);
  void run_sync(const Instruction& instruction);
  void run_on_array(const Instruction& instruction);
  void run_on_memory(const Instruction& instruction);
  Word load(std::uint64_t address, DType dtype);
  Word given_data(const Word& number, DType dtype);
  void store(std::uint64_t key, const Stored& stored);
  void emit();

  // queues.cpp
  void open_queue(const Instruction& instruction);
  // False if the core must wait.
  bool run_on_queue(const Instruction& instruction, std::span<const Core> cores);
  bool must_wait(Code code, const Fifo& fifo, std::span<const Core> cores) const;
  void bind_slot(const Instruction& instruction, const Queue& queue, const Fifo& fifo, Value& entry);

  // Operands by their position. Each of these fails unless the value is what it asks for.
  const Value& operand(std::size_t index) const { return slots_[next_->operands[index]]; }
  std::int64_t integer(const Word& word, std::string_view decides) const {
    if (word.kind != Kind::integer) fail_expecting(word, "an integer", decides);
    return word.bits;
  }
  std::int64_t integer(std::size_t index, std::string_view decides) const {
    return integer(operand(index), decides);
  }
  // Of an integer, a pointer or a view.
  std::uint64_t address_in(const Value& value) const;
  Handle& view(std::size_t index) const;
  Handle& tile(std::size_t index) const;  // a bound one
  // Makes the result a new handle, for the caller to fill in.
  Handle& new_handle(Kind kind);
  Handle& copy_handle(Kind kind, const Handle& original);

  [[noreturn]] void fail(std::string_view message) const { session_.program.fail(*next_->op, message); }
  [[noreturn]] void fail_expecting(const Word& word, std::string_view expectation,
                                   std::string_view decides) const;
  template <class Text>
  void remark(Remark kind, TileType memory, Text text) {
    const auto [remark, is_new] = session_.remarks.try_emplace({kind, memory});
    if (is_new)
      remark->second = {session_.block,
                        session_.program.source.message(next_->op->place, next_->op->name, text())};
  }

  Session& session_;
  const Kernel& kernel_;
  const Entry& entry_;
  Unit unit_;
  const Instruction* next_;
  std::vector<Frame> frames_;
  std::vector<Value> stack_, moving_;
  Value* slots_ = nullptr;                               // of the innermost frame
  std::vector<std::pair<Work, double>> sketched_loops_;  // the work before each, and its other turns
  std::vector<Queue> queues_;
  std::unordered_map<std::uint64_t, Stored> stored_;  // by address, or for an array by declaration and index
  std::int64_t arrays_declared_ = 0;
};

}  // namespace gfsim::pto::assembly
