#include "backends/run/chip.h"

#include <list>

#include "backends/run/record_order.h"
#include "backends/run/results_of_run.h"
#include "backends/run/tracker.h"
#include "backends/run/warm_up.h"
#include "support/threads/cancellation.h"

namespace gfsim {
namespace {

namespace chip = pto::chip;
using chip::unit_count;

const Layout& checked_payload(const RunResult& run) {
  const Graph& graph = *run.graph;
  for (const Description::Core& core : graph.description.cores) {
    if (core.sources.size() != unit_count || !core.sources.contains("cube") ||
        !core.sources.contains("vector0") || !core.sources.contains("vector1"))
      throw Error("the core " + core.name + " needs a source for each of cube, vector0 and vector1");
  }
  if (graph.description.cores.size() * unit_count * chip::counters_per_unit > 1U << 16)
    throw Error("a chip has at most 48 cores with units");
  const Layout& layout = BlockView(graph, graph.blocks[run.outline->sources[0]]).layout("out");
  for (const std::size_t source : run.outline->sources) {
    if (BlockView(graph, graph.blocks[source]).layout("out") != layout)
      throw Error("all sources of a chip must have one payload");
  }
  return layout;
}

class ChipRun {
 public:
  ChipRun(const Backend& backend, const chip::Program& program, const RunOptions& options)
      : program_(program),
        result_(start_result(backend, true, options)),
        description_(result_.graph->description),
        sources_(result_.outline->sources),
        vocabulary_(*result_.graph, checked_payload(result_)),
        seats_(description_.cores.size() * unit_count),
        context_(program, vocabulary_, seats_.size()),
        order_(options.listeners),
        options_(options) {
    program.require_fit(vocabulary_.memory_bytes);
    at_once_ = description_.cores.size() * program.blocks_for_each_core();
    machine_ = backend.instantiate();
    for (const std::size_t source : sources_) machine_->feed(source).close();
    if (const auto warm = description_.feed.find("warm_up"); warm != description_.feed.end()) {
      const std::size_t source = result_.graph->find_block(warm->second);
      if (std::ranges::count(sources_, source) == 0)
        throw Error("the graph's feed option warm_up names no source");
      warm_up(*machine_, source, context_, at_once_);
    }
    if (!options.listeners.empty()) options_.listeners = {&order_};
    tracker_.emplace(*machine_, 0, result_, options_);
    tracker_->on_drained = [this](std::size_t source, Time) {
      if (source < seats_.size() && seats_[source].task != nullptr && has_ended(*seats_[source].task))
        machine_->reopen(sources_[source]);
    };
  }

  RunResult run() {
    Status status = Status::needs_input;
    while (status == Status::needs_input) {
      throw_if_cancelled();
      tasks_.remove_if([&](Task& task) { return has_ended(task) && release(task); });
      while (next_ < program_.blocks.size() && place(program_.blocks[next_])) ++next_;
      for (std::size_t source = 0; source < seats_.size(); ++source) top_up(source);
      status = machine_->run();
      tracker_->report();
    }
    if (status == Status::deadlocked) result_.deadlock = explain_deadlock();
    if (status == Status::finished && !tasks_.empty())
      throw Error("the graph drops some of a block's tokens before its last stage, so no core is ever free");
    for (Task& task : tasks_) release(task);
    for (; next_ < program_.blocks.size(); ++next_)
      result_.cores.push_back({program_.blocks[next_].index, program_.blocks[next_].steps.size()});
    result_.cycles = result_.deadlock ? result_.deadlock->time : tracker_->cycles();
    result_.occupancy = tracker_->finish(result_.cycles, result_.totals);
    add_overview(result_, program_.trace);
    report_races();
    sum_up_cores(result_);
    return std::move(result_);
  }

 private:
  // A block that is running.
  struct Task {
    chip::Placement placement;
    std::vector<std::size_t> seats;
    CoreResult result;
  };
  // One unit of the chip. They are in the order of the outline's sources.
  struct Seat {
    Task* task = nullptr;
    std::optional<chip::UnitFeed> feed;
    Time free_since = 0;
  };

  bool has_ended(const Task& task) const {
    return std::ranges::all_of(task.seats, [&](std::size_t source) {
      const Seat& seat = seats_[source];
      return !seat.feed || (seat.feed->is_done() && tracker_->is_drained(source));
    });
  }

  std::vector<std::size_t> free_seats(const chip::Block& block) const {
    const auto is_free = [&](std::size_t source) { return seats_[source].task == nullptr; };
    for (std::size_t cube = 0; cube < seats_.size(); cube += unit_count) {
      if (block.is_one_vector_unit()) {
        if (is_free(cube + 1) || is_free(cube + 2)) return {is_free(cube + 1) ? cube + 1 : cube + 2};
      } else if (is_free(cube) && is_free(cube + 1) && is_free(cube + 2)) {
        return {cube, cube + 1, cube + 2};
      }
    }
    return {};
  }

  bool place(const chip::Block& block) {
    std::vector<std::size_t> seats = free_seats(block);
    if (seats.empty()) return false;
    Task& task = tasks_.emplace_back(Task{{&block}, std::move(seats), {block.index, block.steps.size()}});
    chip::Placement& placement = task.placement;
    task.result.core = description_.cores[task.seats[0] / unit_count].name;
    for (const std::size_t source : task.seats) {
      seats_[source].task = &task;
      task.result.begin = std::max(task.result.begin, seats_[source].free_since);
    }
    placement.begins_launch = task.result.begin == 0 && program_.blocks.size() > 1;
    placement.chip_signals = chip_signals_of_next();
    for (std::size_t unit = 0; unit < unit_count; ++unit) {
      if (!block.has(unit)) continue;
      const std::size_t source = placement.sources[unit] = task.seats[task.seats.size() == 1 ? 0 : unit];
      std::copy_n(&context_.promised[source * chip::counters_per_unit], chip::counters_per_unit,
                  placement.before[unit].begin());
      seats_[source].feed.emplace(context_, placement, unit);
    }
    return true;
  }

  // The blocks that fill the chip together are the ones that can meet.
  std::map<std::uint16_t, chip::ChipSignal> chip_signals_of_next() const {
    std::map<std::uint16_t, chip::ChipSignal> signals;
    const std::size_t first = next_ / at_once_ * at_once_,
                      end = std::min(first + at_once_, program_.blocks.size());
    for (const auto& [channel, own] : program_.blocks[next_].chip_signals) {
      for (std::size_t other = 0; other < end; ++other) {
        const auto& of_other = program_.blocks[other].chip_signals;
        const auto use = of_other.find(channel);
        if (use == of_other.end()) continue;
        (other < first ? signals[channel].sent : signals[channel].units) +=
            other < first ? use->second.sent : use->second.units;
      }
    }
    return signals;
  }

  [[gnu::flatten]] void top_up(std::size_t source) {
    constexpr std::size_t batch = 64;
    Seat& seat = seats_[source];
    Feed& feed = machine_->feed(sources_[source]);
    if (seat.feed && feed.backlog.size() < batch / 2) {
      const chip::Block& block = *seat.task->placement.block;
      while (!seat.feed->is_done() && feed.backlog.size() < batch) {
        const std::uint32_t position = seat.feed->position();
        TokenLabel label{block.sequence_at(position), position,
                         program_.forms[block.steps[position].form].opcode};
        const TokenLabel helper{RecordOrder::helper, position, label.opcode};
        for (const chip::PlannedToken& planned : seat.feed->next()) {
          Word* token = feed.append();
          seat.feed->pack(
              planned,
              tracker_->admit(source, token, block.index, planned.stands_for_record ? label : helper), token);
        }
      }
    }
    if (!seat.feed || seat.feed->is_done()) return feed.close();
    if (!feed.is_open()) machine_->reopen(sources_[source]);
  }

  // The position of the record that holds up a block.
  std::optional<std::uint32_t> stuck_at(const Task& task) const {
    std::optional<std::uint32_t> first = task.placement.block->endless_wait;
    if (first) return first;
    for (const std::size_t source : task.seats) {
      if (const auto oldest = tracker_->oldest(source))
        first = std::min(first.value_or(oldest->position), oldest->position);
    }
    return first;
  }

  Deadlock explain_deadlock() const {
    constexpr std::size_t most_blocks = 3;
    Deadlock deadlock{.time = machine_->active_until()};
    for (const bool proven : {true, false}) {
      for (const Task& task : tasks_) {
        const chip::Block& block = *task.placement.block;
        const std::optional<std::uint32_t> position = stuck_at(task);
        if (position && block.endless_wait.has_value() == proven && deadlock.waits.size() < most_blocks)
          deadlock.waits.push_back(program_.describe_endless_wait(block, *position));
      }
    }
    return deadlock;
  }

  bool release(Task& task) {
    CoreResult& core = task.result;
    const chip::Block& block = *task.placement.block;
    core.retired = core.records;
    for (const std::size_t source : task.seats)
      core.cycles = std::max(core.cycles, tracker_->retired_until(source));
    if (const auto position = has_ended(task) ? std::nullopt : stuck_at(task); position && result_.deadlock) {
      const chip::Step& step = block.steps[*position];
      core.deadlock = result_.deadlock;
      core.cycles = core.deadlock->time;
      core.retired = *position;
      core.stuck = {block.sequence_at(*position), program_.forms[step.form].opcode, core.cycles, step.line};
    }
    for (const std::size_t source : task.seats) {
      Seat& seat = seats_[source];
      seat.task = nullptr;
      seat.feed.reset();
      seat.free_since = core.cycles;
    }
    result_.cores.push_back(std::move(core));
    return true;
  }

  void report_races() {
    Caveat& caveat = result_.caveats.emplace_back(Caveat{"races", program_.racing_records});
    for (const chip::Race& race : program_.races) {
      if (caveat.text.empty()) {
        caveat.text = program_.describe(race);
      } else {
        result_.notes.push_back(program_.describe(race));
      }
    }
  }

  const chip::Program& program_;
  RunResult result_;
  const Description& description_;
  const std::vector<std::size_t>& sources_;
  chip::Vocabulary vocabulary_;
  std::vector<Seat> seats_;
  chip::FeedContext context_;
  RecordOrder order_;
  RunOptions options_;
  std::unique_ptr<Machine> machine_;
  std::optional<Tracker> tracker_;
  std::list<Task> tasks_;
  std::size_t next_ = 0, at_once_ = 1;  // among the program's blocks
};

}  // namespace

RunResult run_on_chip(const Backend& backend, const chip::Program& program, const RunOptions& options) {
  return ChipRun(backend, program, options).run();
}

}  // namespace gfsim
