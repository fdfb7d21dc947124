#include "reports/views/kanata.h"

#include <queue>

#include "reports/text_pipe.h"
#include "reports/views/stages.h"
#include "support/text.h"

namespace gfsim {
namespace {

// The lines are in time order, so the instructions in flight on all cores wait in a heap for their next
// stamp. Retirement is in program order, so only each core's oldest waits there for that.
class KanataWriter {
 public:
  KanataWriter(std::span<const SelectedCore> cores, TextSink& out) : cores_(cores), text_(out) {
    for (std::size_t core = 0; core < cores.size(); ++core) {
      ids_.emplace_back(cores[core].last - cores[core].first);
      await_in_order(core, cores[core].first, davinci::Stage::alloc);
      await_in_order(core, cores[core].first, davinci::Stage::retire);
    }
  }

  // Returns the number of arrows whose producers are not selected.
  std::uint64_t write() {
    text_.put("Kanata\t0004\nC=\t0\n");
    while (!pending_.empty()) {
      const Event event = take_next();
      if (event.cycle > now_) text_.put("C\t", event.cycle - now_, "\n");
      now_ = event.cycle;
      advance(event);
    }
    text_.finish();
    return arrows_left_out_;
  }

 private:
  struct Event {
    Time cycle;
    std::uint32_t position;
    std::uint16_t core, stamp;
  };
  static_assert(pto::max_blocks <= 1U << 16);

  // In the heap an event is one number. Within a cycle they come by core, and then in program order.
  void await(std::size_t core, std::uint32_t position, std::size_t stamp) {
    pending_.push(Area{cores_[core].core.executed[position].stamps[stamp]} << 64 |
                  (Word{core} << 48 | Word{position} << 16 | stamp));
  }

  Event take_next() {
    const Area event = pending_.top();
    pending_.pop();
    return {static_cast<Time>(event >> 64), static_cast<std::uint32_t>(event >> 16),
            static_cast<std::uint16_t>(event >> 48), static_cast<std::uint16_t>(event)};
  }

  void await_in_order(std::size_t core, std::uint32_t position, davinci::Stage stage) {
    if (cores_[core].contains(position)) await(core, position, static_cast<std::size_t>(stage));
  }

  std::uint64_t& id_of(std::uint32_t core, std::uint32_t position) {
    return ids_[core][position - cores_[core].first];
  }

  void advance(Event event) {
    const davinci::Executed& instruction = cores_[event.core].core.executed[event.position];
    if (event.stamp == 0) introduce(event);
    const std::uint64_t id = id_of(event.core, event.position);
    const std::size_t span = span_at(instruction, now_, event.stamp);
    if (span == stage_spans.size()) {
      text_.put("E\t", id, "\t0\t", stage_spans.back().letter, "\nR\t", id, "\t", retired_++, "\t0\n");
      return await_in_order(event.core, event.position + 1, davinci::Stage::retire);
    }
    text_.put("S\t", id, "\t0\t", stage_spans[span].letter, "\n");
    if (span == static_cast<std::size_t>(davinci::Stage::start)) write_arrows(event, id);
    if (span + 1 < stage_spans.size()) await(event.core, event.position, span + 1);
  }

  void introduce(Event event) {
    const RecordedCore& core = cores_[event.core].core;
    const davinci::Executed& instruction = core.executed[event.position];
    const pto::Record& record = core.records[event.position];
    const std::uint64_t id = id_of(event.core, event.position) = introduced_++;
    text_.put("I\t", id, "\t", instruction.sequence, "\t", core.block, "\nL\t", id, "\t0\t",
              pto::name_of(instruction.opcode), " ", pto::name_of(pto::engine_of(instruction.opcode)),
              instruction.lane, record.operation->fault ? std::string_view(" (exception)\n") : "\n");
    if (record.annotations != nullptr && !record.annotations->source_file.empty())
      text_.put("L\t", id, "\t1\t", printable(name_instruction(core, event.position).source), "\n");
    await_in_order(event.core, event.position + 1, davinci::Stage::alloc);
  }

  void write_arrows(Event event, std::uint64_t id) {
    for (const std::uint32_t producer : cores_[event.core].core.producers.of(event.position)) {
      if (cores_[event.core].contains(producer)) {
        text_.put("W\t", id, "\t", id_of(event.core, producer), "\t0\n");
      } else {
        ++arrows_left_out_;
      }
    }
  }

  std::span<const SelectedCore> cores_;
  TextPipe text_;
  std::vector<std::vector<std::uint64_t>> ids_;
  std::priority_queue<Area, std::vector<Area>, std::greater<>> pending_;
  Time now_ = 0;
  std::uint64_t introduced_ = 0, retired_ = 0, arrows_left_out_ = 0;
};

}  // namespace

Omissions write_kanata(const RecordedRun& run, const Selection& selection, TextSink& out) {
  const std::vector<SelectedCore> cores = select_cores(run, selection);
  const std::uint64_t arrows_left_out = KanataWriter(cores, out).write();
  Omissions omissions = omitted_instructions(run, selection, count_instructions(cores));
  omit_arrows(omissions, arrows_left_out);
  return omissions;
}

}  // namespace gfsim
