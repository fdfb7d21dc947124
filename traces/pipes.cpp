#include "traces/pipes.h"

#include "traces/flow/memory.h"

namespace gfsim::pto {
namespace {

// The memories of the first input and the first output.
struct Route {
  Memory from = Memory::unnamed, to = Memory::unnamed;

  explicit Route(const Operation& operation) {
    if (!operation.inputs.empty()) from = input_memory(operation, *operation.inputs[0]);
    if (!operation.outputs.empty()) to = output_memory(operation, *operation.outputs[0]);
  }
  bool drains_accumulator() const { return from == Memory::acc && (to == Memory::mat || to == Memory::vec); }
  bool feeds_cube() const {
    return from == Memory::mat && to != Memory::mat && to != Memory::vec && to != Memory::acc;
  }
};

Pipe pipe_of_sync(const Operation& operation) {
  const Sync& sync = operation.sync;
  if (!sync.present()) return Pipe::s;
  if (sync.first == Pipe::all) return Pipe::absent;
  return operation.opcode == Opcode::WAIT_EVENT && sync.is_flag() ? sync.second : sync.first;
}

Pipe pipe_of_move(const Operation& operation, Route route) {
  if (route.feeds_cube()) {
    // The fixpipe loads its own table. The 8-bit scales of a microscaled product go to the cube.
    const Tile& output = *operation.outputs[0];
    return output.type == TileType::scaling && output.dtype != DType::float8 ? Pipe::fix : Pipe::mte1;
  }
  return route.drains_accumulator() ? Pipe::fix : Pipe::v;
}

}  // namespace

Pipe pipe_of(const Operation& operation, Target target) {
  if (operation.pipe != Pipe::absent) return operation.pipe;
  const Route route(operation);
  const bool a5 = target == Target::a5;
  const bool vec_to_mat = route.from == Memory::vec && route.to == Memory::mat;
  switch (operation.opcode) {
    using enum Opcode;
    case BARRIER:
    case RECORD_EVENT:
    case WAIT_EVENT:
      return pipe_of_sync(operation);
    case TLOAD:
      return Pipe::mte2;
    case TPREFETCH:
      return operation.outputs.empty() ? Pipe::absent : Pipe::mte2;
    case TSTORE:
    case TSTORE_FP:
      return route.from == Memory::acc ? Pipe::fix : Pipe::mte3;
    case TMOV:
    case TMOV_FP:
      return pipe_of_move(operation, route);
    case TEXTRACT:
    case TEXTRACT_FP:
    case TIMG2COL:
      if (route.feeds_cube()) return Pipe::mte1;
      return route.drains_accumulator() || vec_to_mat ? Pipe::fix : Pipe::v;
    case TINSERT:
    case TINSERT_FP:
      if (route.from == Memory::vec && route.to == Memory::vec) return Pipe::v;
      return vec_to_mat && a5 ? Pipe::mte3 : Pipe::fix;
    case TFILLPAD:
    case TFILLPAD_EXPAND:
    case TFILLPAD_INPLACE:
      return route.from == Memory::mat && route.to == Memory::mat ? Pipe::mte1 : Pipe::v;
    case MGATHER:
      return a5 && route.to != Memory::mat ? Pipe::v : Pipe::mte2;
    case MSCATTER:
      return a5 ? Pipe::v : Pipe::mte3;
    // The form with a mask pattern has no tile of indices.
    case TSCATTER:
      return a5 || operation.inputs.size() < 2 ? Pipe::v : Pipe::s;
    case TALLOC:
      return Pipe::mte3;
    case TPUSH:
      if (route.from == Memory::global) return Pipe::absent;
      return route.from == Memory::acc ? Pipe::fix : Pipe::mte3;
    case TPOP:
      if (route.to == Memory::global) return Pipe::absent;
      return a5 ? Pipe::s : Pipe::mte2;
    case TCI:
    case TFREE:
    case TGETVAL:
    case TSETVAL:
    case TSYNC:
    case LOAD_SCALAR:
    case STORE_SCALAR:
      return Pipe::s;
    case TPRINT:
      return Pipe::v;
    case TTEST:
    case TWAIT:
    case TNOTIFY:
      return Pipe::absent;
    default:
      break;
  }
  constexpr std::array by_engine{Pipe::s, Pipe::v, Pipe::m, Pipe::absent};
  return by_engine[static_cast<std::size_t>(engine_of(operation.opcode))];
}

Unit unit_of(const Operation& operation) {
  if (operation.unit != Unit::absent) return operation.unit;
  bool on_cube = false, on_vector = false;
  const auto see_memory = [&](Memory memory) {
    on_vector |= memory == Memory::vec;
    on_cube |= memory != Memory::vec && memory != Memory::global && memory != Memory::host;
  };
  for (const Tile* tile : operation.inputs) see_memory(input_memory(operation, *tile));
  for (const Tile* tile : operation.outputs) see_memory(output_memory(operation, *tile));
  for (const Pipe pipe : {operation.pipe, operation.sync.first, operation.sync.second}) {
    on_vector |= pipe == Pipe::v;
    on_cube |= pipe == Pipe::m || pipe == Pipe::mte1 || pipe == Pipe::fix;
  }
  if (on_cube || engine_of(operation.opcode) == EngineKind::cube) return Unit::cube;
  return on_vector || engine_of(operation.opcode) == EngineKind::vec ? Unit::vector0 : Unit::absent;
}

}  // namespace gfsim::pto
