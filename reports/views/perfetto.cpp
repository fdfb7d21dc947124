#include "reports/views/perfetto.h"

#include <fmt/format.h>

#include "blocks/observe/observe.h"
#include "reports/views/token_text.h"
#include "support/text.h"

namespace gfsim {
namespace {

// Among the gauges and then the queues. On a trace, those that the graph points out, if it does.
std::vector<std::size_t> levels_to_count(const Graph& graph, const Outline& outline, bool of_trace) {
  std::vector<bool> is_lane(outline.labels.size()), is_window(graph.gauges.size());
  for (const Outline::Lane& lane : outline.lanes) {
    is_lane[lane.gauge] = true;
    if (lane.window) is_window[*lane.window] = true;
  }
  std::vector<std::size_t> pointed_out, all;
  for (std::size_t level = 0; level < outline.labels.size(); ++level) {
    if (!is_lane[level]) all.push_back(level);
    if (level < graph.gauges.size() &&
        (is_window[level] || graph.description.headline_gauges.contains(graph.gauges[level].name)))
      pointed_out.push_back(level);
  }
  return of_trace && !pointed_out.empty() ? pointed_out : all;
}

}  // namespace

// The slices of one machine's lanes, and the arrows between them.
class PerfettoWriter::MachineWriter {
 public:
  MachineWriter(PerfettoWriter& owner, const Outline& outline, std::span<const SelectedCore> cores)
      : owner_(owner), outline_(outline), cores_(cores), lanes_(outline.lanes.size()), placed_(cores.size()) {
    std::map<std::string_view, std::uint64_t> processes{{"", owner.machines_.at(cores[0].machine).process}};
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
      const std::string& core = outline.lanes[i].core;
      if (!processes.contains(core)) processes[core] = owner.trace_.add_process(ChromeTrace::escaped(core));
      lanes_[i].process = processes[core];
      add_slot(i);
    }
    for (std::size_t core = 0; core < cores.size(); ++core)
      placed_[core].resize(cores[core].core.executed.size());
    if (outline.stages.empty()) return;
    const std::size_t before_execution = std::max<std::size_t>(outline.executing.value_or(0), 1) - 1;
    for (const std::size_t stage : {std::size_t{0}, before_execution, outline.stages.size() - 1}) {
      if (stamps_.empty() || stamps_.back().first != stage)
        stamps_.emplace_back(stage, ",\"" + outline.stages[stage].name + "\":");
    }
  }

  void write() {
    std::vector<std::pair<const analysis::Service*, std::size_t>> all;
    for (std::size_t core = 0; core < cores_.size(); ++core) {
      for (const analysis::Service& work : cores_[core].core.services) {
        if (work.position < placed_[core].size() && owner_.selection_.cycles.overlaps(work))
          all.emplace_back(&work, core);
      }
    }
    const auto start = [](const auto& entry) { return entry.first->start; };
    if (!std::ranges::is_sorted(all, {}, start)) std::ranges::stable_sort(all, {}, start);
    for (const auto& [work, core] : all) write_slice(*work, core);
    for (std::size_t core = 0; core < cores_.size(); ++core) write_arrows(cores_[core].core, placed_[core]);
  }

 private:
  // Slices on a track may not overlap, so a lane that has several under way gets more tracks.
  struct Slot {
    ChromeTrace::Track track;
    Time free_from = 0;
  };
  struct Lane {
    std::uint64_t process = 0;
    std::deque<Slot> slots;
  };
  // A token's first slice.
  struct Placed {
    const analysis::Service* work = nullptr;
    const ChromeTrace::Track* track = nullptr;
  };

  Slot& add_slot(std::size_t lane) {
    std::deque<Slot>& slots = lanes_[lane].slots;
    const std::string& name = outline_.lanes[lane].name;
    slots.push_back({owner_.trace_.add_track(
        lanes_[lane].process, slots.empty() ? name : fmt::format("{} ({})", name, slots.size() + 1))});
    return slots.back();
  }

  Slot& free_slot(const analysis::Service& work) {
    for (Slot& slot : lanes_[work.lane].slots) {
      if (slot.free_from <= work.start) return slot;
    }
    return add_slot(work.lane);
  }

  void write_slice(const analysis::Service& work, std::size_t index) {
    Slot& slot = free_slot(work);
    slot.free_from = work.end;
    if (Placed& placed = placed_[index][work.position]; placed.work == nullptr) {
      placed = {&work, &slot.track};
      ++owner_.shown_;
    }
    const analysis::RecordedCore& core = cores_[index].core;
    const Executed& token = core.executed[work.position];
    args_.clear();
    if (core.layout != nullptr) {
      args_.put(R"("@source":")", core.name, R"(","@token":)", work.position, ",",
                token_members(*core.layout, token_words(core, work.position)));
      if (work.end > cores_[index].cycles) args_.put(",\"unfinished\":true");
      return owner_.trace_.slice(slot.track, token_label(core, work.position), work.start,
                                 std::min(work.end, cores_[index].cycles), args_.text());
    }
    args_.put("\"sequence\":", token.sequence);
    if (cores_.size() > 1) args_.put(",\"block\":", core.block);
    if (const std::uint32_t line = core.records[work.position].program_line; line != 0)
      args_.put(",\"line\":", line);
    for (const auto& [stage, key] : stamps_) {
      if (token.stamps[stage] != never) args_.put(key, token.stamps[stage]);
    }
    owner_.trace_.slice(slot.track, pto::name_of(token.opcode), work.start, work.end, args_.text());
  }

  void write_arrows(const analysis::RecordedCore& core, std::span<const Placed> placed) {
    for (std::size_t position = 0; position < placed.size(); ++position) {
      const Placed& to = placed[position];
      if (to.work == nullptr) continue;
      for (const std::uint32_t producer : core.producers.of(position)) {
        const Placed& from = placed[producer];
        if (from.work == nullptr) {
          owner_.arrows_from_outside_ += core.executed[producer].lane != no_lane ? 1 : 0;
        } else if (from.work->start > to.work->start) {
          ++owner_.arrows_backwards_;
        } else {
          const Time last_cycle = std::max(from.work->end, from.work->start + 1) - 1;
          owner_.trace_.arrow(*from.track, std::min(last_cycle, to.work->start), *to.track, to.work->start);
        }
      }
    }
  }

  PerfettoWriter& owner_;
  const Outline& outline_;
  std::span<const SelectedCore> cores_;
  std::vector<Lane> lanes_;
  std::vector<std::vector<Placed>> placed_;                  // by core and position
  std::vector<std::pair<std::size_t, std::string>> stamps_;  // the stages that a slice gives, and their keys
  TextBuffer args_;
};

void PerfettoWriter::observe(std::uint32_t number, Machine& machine, const Outline& outline, bool of_trace) {
  const Graph& graph = machine.graph();
  Observed& observed = machines_[number] = {trace_.add_process()};
  for (const std::size_t level : levels_to_count(graph, outline, of_trace))
    trace_.add_counter(observed.process, outline.labels[level], machine, level);
  for (const auto& [name, watched] : observed_queues(graph)) {
    for (const Transfer transfer : {Transfer::push, Transfer::pop}) {
      observed.transfers.push_back({name, transfer, graph.layout_of(watched.queue)});
      machine.watch(
          watched.queue, transfer,
          [&seen = observed.transfers.back(), cycles = selection_.cycles](Time now, const Word* token) {
            if (!cycles.contains(now)) return;
            seen.times.push_back(now);
            seen.tokens.insert(seen.tokens.end(), token, token + seen.layout.words());
          });
    }
  }
}

void PerfettoWriter::write_transfers(const Observed& observed) {
  for (const Transfers& seen : observed.transfers) {
    const ChromeTrace::Track track = trace_.add_track(
        observed.process, seen.name + (seen.transfer == Transfer::push ? " pushes" : " pops"));
    for (std::size_t i = 0; i < seen.times.size(); ++i)
      trace_.instant(track, seen.name, seen.times[i],
                     token_members(seen.layout, &seen.tokens[i * seen.layout.words()]));
  }
}

void PerfettoWriter::write_path(const analysis::RecordedRun& run, std::uint64_t process) {
  const ChromeTrace::Track track = trace_.add_track(process, "critical path");
  std::vector<std::string> names;
  names.reserve(run.path.causes.size());
  for (const analysis::CauseCycles& share : run.path.causes)
    names.push_back(ChromeTrace::escaped(share.cause.name));
  for (const analysis::PathStep& step : run.path.steps) {
    if (!selection_.cycles.overlaps(step.begin, step.end)) continue;
    const analysis::RecordedCore& core = run.cores[step.core];
    trace_.slice(track, names[step.cause], step.begin, step.end, "\"through\":",
                 core.layout != nullptr ? step.position : core.records[step.position].sequence);
  }
}

Omissions PerfettoWriter::finish(const analysis::RecordedRun& run, bool with_path) {
  const bool on_copies = runs_on_copies(run.result);
  const std::vector<SelectedCore> selected = select_cores(run, selection_);
  for (const std::span<const SelectedCore> cores : by_machine(selected)) {
    const Observed& observed = machines_.at(cores[0].machine);
    trace_.name_process(observed.process, on_copies ? fmt::format("core {}", cores[0].machine)
                                                    : ChromeTrace::escaped(run.result.graph->name));
    trace_.end_counters(observed.process, cores[0].cycles);
    write_transfers(observed);
    MachineWriter(*this, run.outline(), cores).write();
    if (with_path && (!on_copies || cores[0].index == run.path.core)) write_path(run, observed.process);
  }
  Omissions omissions = omitted_tokens(run, selection_, shown_);
  omit_arrows(omissions, arrows_from_outside_);
  if (arrows_backwards_ > 0)
    omissions.push_back("leaves out " + counted(arrows_backwards_, "arrow") +
                        " that would point back in time, since the consumer started first");
  trace_.finish(omissions, without_folder(run.result.warnings(), run));
  return omissions;
}

}  // namespace gfsim
