// Instructions, synchronization and scalars in memory.
#include <fmt/format.h>

#include "support/text.h"
#include "traces/assembly/run/core.h"

namespace gfsim::pto::assembly {
namespace {

bool is_in(const Handle* handle, TileType memory) { return handle->type->memory == memory; }

// Some operations are one of several instructions, or have work space, depending on their operands.
void settle_variant(Draft& draft) {
  using enum Opcode;
  const std::size_t inputs = draft.inputs.size();
  const auto take_as_scratch = [&](OperandList<const Handle*>& list) {
    draft.scratch.add(list.remove_last());
  };
  switch (draft.opcode) {
    case TMOV:
      if (inputs == 2 && is_in(draft.inputs[1], TileType::scaling)) draft.opcode = TMOV_FP;
      if (inputs == 2 && draft.opcode == TMOV) take_as_scratch(draft.inputs);
      break;
    case TEXTRACT:
      draft.opcode = inputs > 1 ? TEXTRACT_FP : TEXTRACT;
      break;
    case TINSERT:
      draft.opcode = inputs > 1 ? TINSERT_FP : TINSERT;
      break;
    case TSTORE:
      draft.opcode = inputs > 1 ? TSTORE_FP : TSTORE;
      break;
    case TFILLPAD:
      if (inputs == 0 || draft.outputs.size() == 0) break;
      if (const Handle *from = draft.inputs[0], *to = draft.outputs[0]; from->physical != to->physical) {
        draft.opcode = TFILLPAD_EXPAND;
      } else if (is_in(from, TileType::vec) && is_in(to, TileType::vec) && from->address == to->address) {
        draft.opcode = TFILLPAD_INPLACE;
      }
      break;
    case TGATHER:
      if (inputs > (draft.scalars.size() > 0 ? 1 : 2)) take_as_scratch(draft.inputs);
      break;
    case TMRGSORT:
      if (inputs > 1 && draft.details->last_input_is_scratch) take_as_scratch(draft.inputs);
      break;
    case TQUANT:
      if (draft.details->last_output_is_scratch && draft.outputs.size() > 1) take_as_scratch(draft.outputs);
      break;
    default:
      break;
  }
}

// The kind of core that makes a record in code that both kinds run; `none` if each makes it.
CoreKind maker_of(const Draft& draft) {
  CoreKind maker = CoreKind::none;
  for (const auto* handles : {&draft.inputs, &draft.outputs, &draft.scratch}) {
    for (const Handle* handle : *handles) {
      if (is_in(handle, TileType::global)) continue;
      if (!is_in(handle, TileType::vec)) return CoreKind::cube;
      maker = CoreKind::vector;
    }
  }
  return maker;
}

}  // namespace

void Core::emit() {
  if (is_shared(*next_)) {
    const CoreKind maker = maker_of(session_.draft);
    if (maker != CoreKind::none && maker != kind()) return;
  }
  if (++session_.records > session_.limits.records) {
    fail(fmt::format(
        "the run is past the limit of {} records; does a loop never end, or is the launch too large?",
        with_commas(session_.limits.records)));
  }
  if (session_.maker != nullptr)
    session_.maker->add(session_.draft, unit_, session_.block, session_.sequence++);
}

void Core::run_instruction(const Instruction& instruction) {
  const Details& details = *instruction.details;
  Draft& draft = session_.draft;
  draft.start(details);
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    const Value& value = operand(i);
    const bool is_view = value.kind == Kind::view || value.kind == Kind::unknown_shape;
    if (!is_view && value.kind != Kind::tile) {
      const bool may_be_dropped = details.form != Form::ins_outs || details.opcode == Opcode::TMRGSORT;
      if (value.is_scalar() && i < details.first_output) {
        draft.scalars.add(value);
      } else if (!may_be_dropped) {
        fail_expecting(value, "a tile or a view", "");
      }
      continue;
    }
    const Handle* const handle = is_view ? &view(i) : &tile(i);
    const bool is_first = draft.inputs.size() + draft.outputs.size() == 0;
    if (details.form == Form::ins_outs || details.form == Form::read_all) {
      (i >= details.first_output                   ? draft.outputs
       : draft.inputs.size() < details.data_inputs ? draft.inputs
                                                   : draft.scratch)
          .add(handle);
    } else {
      (!is_view                                          ? draft.scratch
       : is_first == (details.form == Form::write_first) ? draft.outputs
                                                         : draft.inputs)
          .add(handle);
    }
  }
  settle_variant(draft);
  emit();
  if (instruction.result == no_slot) return;
  // Communication never waits here, so its events have happened and its tests succeed.
  Word result = make_integer(1, is_real(instruction.dtype) ? DType::int64 : instruction.dtype);
  if (details.opcode == Opcode::TGETVAL) {
    const std::optional<Word>& fill = session_.program.fill;
    result = fill ? given_data(*fill, instruction.dtype) : Word{1, Kind::unknown, instruction.dtype};
  }
  slots_[instruction.result].set(result);
}

void Core::run_sync(const Instruction& instruction) {
  const Details& details = *instruction.details;
  session_.draft.start(details);
  if (details.sync.has_id) {
    const std::int64_t id = integer(0, "synchronization"), most = details.sync.is_flag() ? 7 : 65535;
    if (id < 0 || id > most) fail(fmt::format("its id must be from 0 to {}, not {}", most, id));
    session_.draft.sync_id = static_cast<std::uint32_t>(id);
  }
  emit();
}

void Core::store(std::uint64_t key, const Stored& stored) {
  if (!stored.word.is_scalar()) fail_expecting(stored.word, "a scalar", "");
  stored_[key] = stored;
  if (stored_.size() > max_stored_scalars)
    fail(fmt::format("a core may store at most {} scalars at different places",
                     with_commas(max_stored_scalars)));
}

void Core::run_on_array(const Instruction& instruction) {
  if (instruction.code == Code::declare_array) {
    Handle& array = new_handle(Kind::array);
    array.type = instruction.type;
    array.address = static_cast<std::uint64_t>(&instruction - kernel_.code.data());
    slots_[instruction.result].bits = ++arrays_declared_;
    return;
  }
  if (instruction.operands.empty() || operand(0).kind != Kind::array)
    fail("its first operand must be an array");
  const Value& array = operand(0);
  const std::vector<std::int64_t>& extents = array.handle->type->extents;
  const bool sets = instruction.code == Code::array_set;
  if (instruction.operands.size() != 1 + extents.size() + sets)
    fail("the array takes " + counted(extents.size(), "subscript"));
  std::uint64_t element = 0;
  for (std::size_t d = 0; d < extents.size(); ++d) {
    const std::int64_t index = integer(1 + d, "an address");
    if (index < 0 || index >= extents[d])
      fail(fmt::format("index {} is outside the array's {}", index, extents[d]));
    element = element * static_cast<std::uint64_t>(extents[d]) + static_cast<std::uint64_t>(index);
  }
  // The top bit keeps these apart from addresses.
  const std::uint64_t key = std::uint64_t{1} << 63 | ((array.handle->address << 40) + element);
  if (sets) return store(key, {operand(instruction.operands.size() - 1), array.bits});
  const auto found = stored_.find(key);
  const DType dtype = array.handle->type->dtype;
  const bool is_set = found != stored_.end() && found->second.generation == array.bits;
  slots_[instruction.result].set(is_set ? found->second.word
                                        : Word{0, is_real(dtype) ? Kind::real : Kind::integer, dtype});
}

Word Core::given_data(const Word& number, DType dtype) {
  const std::optional<Word> value = converted(number, dtype);
  if (!value) fail("it loads an integer, and no integer can hold " + scalar_text(number));
  remark(Remark::used_data, {},
         [] { return "scalars come from --data or --fill, so this is one possible run of the program"; });
  return *value;
}

Word Core::load(std::uint64_t address, DType dtype) {
  if (const auto found = stored_.find(address); found != stored_.end()) {
    const Word& word = found->second.word;
    return word.kind == Kind::unknown ? Word{word.bits, Kind::unknown, dtype}
                                      : converted(word, dtype).value_or(word);
  }
  const std::uint64_t position = (address >> argument_shift) - 1;
  const Argument* const argument = position < entry_.arguments.size() ? &entry_.arguments[position] : nullptr;
  if (argument != nullptr && argument->data != nullptr) {
    const std::uint64_t offset = address & ((std::uint64_t{1} << argument_shift) - 1);
    const std::uint64_t element = offset * 8 / bits_of(dtype, Semantics::standard);
    return given_data((*argument->data)[element % argument->data->size()], dtype);
  }
  if (session_.program.fill) return given_data(*session_.program.fill, dtype);
  return {argument != nullptr && argument->need != 0 ? argument->need : 1, Kind::unknown, dtype};
}

// `load_scalar %p[%i]` and `store_scalar %v, %p[%i]`
void Core::run_on_memory(const Instruction& instruction) {
  const bool stores = instruction.code == Code::store_scalar;
  const Word pointer = offset_pointer(operand(stores ? 1 : 0), integer(stores ? 2 : 1, "an address"));
  const Handle element{.type = &view_type("ND"),
                       .address = static_cast<std::uint64_t>(pointer.bits),
                       .dtype = pointer.dtype,
                       .rank = 1,
                       .shape = {1},
                       .strides = {1}};
  check_view(element);
  Draft& draft = session_.draft;
  draft.start(*instruction.details);
  (stores ? draft.outputs : draft.inputs).add(&element);
  emit();
  if (!stores) {
    slots_[instruction.result].set(load(element.address, element.dtype));
  } else if (kernel_.loads_scalars) {
    store(element.address, {operand(0)});
  }
}

}  // namespace gfsim::pto::assembly
