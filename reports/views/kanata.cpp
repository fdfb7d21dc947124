#include "reports/views/kanata.h"

#include <queue>

#include "reports/views/stages.h"
#include "reports/views/token_text.h"
#include "support/io/text_pipe.h"
#include "support/text.h"

namespace gfsim {
namespace {

// The lines are in time order, so the tokens in flight on all cores wait in a heap for their next stage.
class KanataWriter {
 public:
  KanataWriter(const analysis::RecordedRun& run, std::span<const SelectedCore> cores, TextSink& out)
      : run_(run), stages_(run.outline().stages), cores_(cores), text_(out), arrivals_(cores.size()) {
    for (std::size_t core = 0; core < cores.size(); ++core) {
      ids_.emplace_back(cores[core].last - cores[core].first, no_id);
      std::vector<std::uint32_t>& arrivals = arrivals_[core];
      for (std::uint32_t position = cores[core].first; position < cores[core].last; ++position) {
        if (cores[core].contains(position)) arrivals.push_back(position);
      }
      const auto arrival = [&](std::uint32_t position) { return passage(core, position).begin(); };
      if (!std::ranges::is_sorted(arrivals, {}, arrival)) std::ranges::stable_sort(arrivals, {}, arrival);
      std::ranges::reverse(arrivals);
      await_arrival(core);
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
  static constexpr std::uint64_t no_id = ~std::uint64_t{0};

  struct Event {
    Time cycle;
    std::uint32_t position;
    std::uint16_t core, stage;
  };
  static_assert(pto::max_blocks <= 1U << 16 && max_graph_blocks <= 1U << 16);

  Passage passage(std::size_t core, std::uint32_t position) const {
    return {cores_[core].core.executed[position], run_.result};
  }
  std::string_view letter(std::size_t stage) const { return {&stages_[stage].letter, 1}; }
  std::uint64_t& id_of(std::uint32_t core, std::uint32_t position) {
    return ids_[core][position - cores_[core].first];
  }

  // In the heap an event is one number. Within a cycle they come by core, and then in program order.
  void await(Time cycle, std::size_t core, std::uint32_t position, std::size_t stage) {
    pending_.push(Area{cycle} << 64 | (Word{core} << 48 | Word{position} << 16 | stage));
  }

  Event take_next() {
    const Area event = pending_.top();
    pending_.pop();
    return {static_cast<Time>(event >> 64), static_cast<std::uint32_t>(event >> 16),
            static_cast<std::uint16_t>(event >> 48), static_cast<std::uint16_t>(event)};
  }

  void await_arrival(std::size_t core) {
    if (arrivals_[core].empty()) return;
    const std::uint32_t position = arrivals_[core].back();
    arrivals_[core].pop_back();
    await(passage(core, position).begin(), core, position, 0);
  }

  void advance(Event event) {
    const Passage stamps = passage(event.core, event.position);
    if (event.stage == 0) introduce(event);
    const std::uint64_t id = id_of(event.core, event.position);
    const std::size_t stage = stamps.stage_at(now_, event.stage);
    if (stage + 1 == stages_.size()) {
      if (event.stage > 0) text_.put("E\t", id, "\t0\t", letter(event.stage - 1U), "\n");
      return text_.put("R\t", id, "\t", retired_++, "\t0\n");
    }
    text_.put("S\t", id, "\t0\t", letter(stage), "\n");
    if (stage == run_.outline().executing) write_arrows(event, id);
    await(stamps[stage + 1], event.core, event.position, stage + 1);
  }

  void introduce(Event event) {
    const analysis::RecordedCore& core = cores_[event.core].core;
    const Executed& token = core.executed[event.position];
    const std::uint64_t id = id_of(event.core, event.position) = introduced_++;
    text_.put("I\t", id, "\t", token.sequence, "\t", core.block, "\nL\t", id, "\t0\t",
              token_label(core, event.position));
    if (token.lane != no_lane) text_.put(" ", run_.outline().lanes[token.lane].name);
    std::string tooltip;
    if (core.layout != nullptr) {
      tooltip = token_members(*core.layout, token_words(core, event.position));
    } else {
      const pto::Record& record = core.records[event.position];
      if (record.operation->fault) text_.put(" (exception)");
      tooltip = printable(analysis::source_of(record, run_.workload.name));
    }
    if (!tooltip.empty()) text_.put("\nL\t", id, "\t1\t", tooltip);
    text_.put("\n");
    await_arrival(event.core);
  }

  void write_arrows(Event event, std::uint64_t id) {
    for (const std::uint32_t producer : cores_[event.core].core.producers.of(event.position)) {
      if (cores_[event.core].contains(producer) && id_of(event.core, producer) != no_id) {
        text_.put("W\t", id, "\t", id_of(event.core, producer), "\t0\n");
      } else {
        ++arrows_left_out_;
      }
    }
  }

  const analysis::RecordedRun& run_;
  std::span<const Outline::Stage> stages_;
  std::span<const SelectedCore> cores_;
  TextPipe text_;
  std::vector<std::vector<std::uint32_t>> arrivals_;  // of each core, the next one last
  std::vector<std::vector<std::uint64_t>> ids_;
  std::priority_queue<Area, std::vector<Area>, std::greater<>> pending_;
  Time now_ = 0;
  std::uint64_t introduced_ = 0, retired_ = 0, arrows_left_out_ = 0;
};

}  // namespace

Omissions write_kanata(const analysis::RecordedRun& run, const Selection& selection, TextSink& out) {
  const std::vector<SelectedCore> cores = select_cores(run, selection);
  const std::uint64_t arrows_left_out = KanataWriter(run, cores, out).write();
  Omissions omissions = omitted_tokens(run, selection, count_tokens(cores));
  omit_arrows(omissions, arrows_left_out);
  return omissions;
}

}  // namespace gfsim
