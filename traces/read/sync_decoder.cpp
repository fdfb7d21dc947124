#include "traces/read/sync_decoder.h"

#include "traces/names.h"
#include "traces/read/record_keys.h"

namespace gfsim::pto {
namespace {

Pipe as_pipe_or_all(Json value) { return as_enum<Pipe>(value, "pipe", pipe_names); }

Pipe as_pipe(Json value) {
  const Pipe pipe = as_pipe_or_all(value);
  if (pipe == Pipe::all) throw FieldError("only the sync of a barrier can name ALL");
  return pipe;
}

Sync as_sync(Json value, Remarks& remarks) {
  enum : std::size_t { pipes, id, scope };
  static constexpr std::string_view keys[] = {"pipes", "id", "scope"};
  const Fields fields(value, keys, &remarks);
  Sync sync;
  fields.get(pipes, [&](Json names) {
    const auto list = as_list(names, 2);
    if (list.size() == 0) refuse_value(names, "one or two pipes");
    for_each_item(list, [&](Json name, std::size_t index) {
      (index == 0 ? sync.first : sync.second) = list.size() == 1 ? as_pipe_or_all(name) : as_pipe(name);
    });
  });
  sync.has_id = fields.has(id) || sync.is_flag();
  if (sync.has_id) sync.id = fields.get(id, as_uint32);
  if (fields.has(scope))
    sync.scope = fields.get(scope, [](Json name) { return as_enum<Scope>(name, "scope", scope_names); });
  return sync;
}

Fifo as_fifo(Json value, Remarks& remarks) {
  enum : std::size_t { id, direction, index, slots, split };
  static constexpr std::string_view keys[] = {"id", "direction", "index", "slots", "split"};
  const Fields fields(value, keys, &remarks);
  const Fifo fifo{
      .index = fields.get(index, whole_up_to(max_issue_time)),
      .id = fields.get(id, as_uint32),
      .slots = fields.get(slots, as_uint32),
      .direction = fields.get(
          direction, [](Json name) { return as_enum<Direction>(name, "direction", direction_names); }),
      .split = static_cast<std::uint8_t>(fields.has(split) ? fields.get(split, whole_up_to(4)) : 0)};
  if (fifo.slots == 0) throw FieldError("a queue needs at least one slot");
  return fifo;
}

}  // namespace

void decode_synchronization(const Fields& fields, Operation& operation, Remarks& remarks, Arena& arena) {
  if (fields.has(unit_key))
    operation.unit = fields.get(unit_key, [](Json name) { return as_enum<Unit>(name, "unit", unit_names); });
  if (fields.has(pipe_key)) operation.pipe = fields.get(pipe_key, as_pipe);
  if (fields.has(sync_key))
    operation.sync = fields.get(sync_key, [&](Json sync) { return as_sync(sync, remarks); });
  if (fields.has(fifo_key))
    operation.fifo =
        &arena.make<Fifo>(fields.get(fifo_key, [&](Json fifo) { return as_fifo(fifo, remarks); }));
}

}  // namespace gfsim::pto
