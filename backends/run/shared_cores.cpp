#include "backends/run/shared_cores.h"

#include <utility>

#include "backends/run/core_feed.h"
#include "backends/run/results_of_run.h"
#include "support/threads/cancellation.h"

namespace gfsim {
namespace {

const Layout& layout_of_source(const Graph& graph, std::size_t source) {
  return BlockView(graph, graph.blocks[source]).layout("out");
}

// Sends every transfer through the source that the feed's option `warm_up` names, as an earlier run of the
// trace would have, and then restarts the clock.
void warm_caches(Machine& machine, const Outline& outline, const pto::Program& program,
                 const pto::Trace& records) {
  const Graph& graph = machine.graph();
  const auto option = graph.description.feed.find("warm_up");
  if (option == graph.description.feed.end()) return;
  const std::size_t source = graph.find_block(option->second), at_once = graph.description.cores.size();
  if (std::ranges::count(outline.sources, source) == 0)
    throw Error("the graph's feed option warm_up names no source");
  for (const std::size_t each : outline.sources) machine.feed(each).close();
  const pto::TransferPacker packer(layout_of_source(graph, source));
  std::vector<Word> token(layout_of_source(graph, source).words());
  for (std::size_t first = 0; first < program.cores.size(); first += at_once) {
    const auto together =
        std::span(program.cores).subspan(first, std::min(at_once, program.cores.size() - first));
    std::size_t longest = 0;
    for (const pto::CoreProgram& code : together) longest = std::max(longest, code.instructions.size());
    for (std::size_t position = 0; position < longest; ++position) {
      for (const pto::CoreProgram& code : together) {
        if (position < code.instructions.size() &&
            packer.pack(code.instructions[position], *records.blocks.at(code.block)[position].operation,
                        token.data()))
          std::ranges::copy(token, machine.feed(source).append());
      }
      throw_if_cancelled();
      machine.run();
    }
  }
  machine.restart_clock();
  for (std::size_t core = 0; core < at_once; ++core) machine.reopen(outline.sources.at(core));
}

class SharedCores {
 public:
  SharedCores(const Backend& backend, const pto::Program& program, const pto::Trace* records,
              const RunOptions& options)
      : program_(program),
        records_(pto::asks_for_transfers(*backend.graph) ? records : nullptr),
        result_(start_result(backend, true, options)),
        machine_(prepared_machine(backend)),
        tracker_(*machine_, 0, result_, options) {
    const std::vector<std::size_t>& sources = result_.outline->sources;
    for (const Description::Core& core : result_.graph->description.cores) {
      const std::size_t source = seats_.size();
      packers_.emplace_back(*result_.graph, sources.at(source), program.trace.name);
      transfer_packers_.emplace_back(layout_of_source(*result_.graph, sources[source]));
      seats_.push_back({core.name, CoreFeed(*machine_, tracker_, packers_.back(), *result_.outline, source)});
    }
    for (std::size_t other = seats_.size(); other < sources.size(); ++other)
      machine_->feed(sources[other]).close();
    tracker_.on_drained = [this](std::size_t source, Time) {
      if (source >= seats_.size() || !seats_[source].feed.is_empty()) return;
      seats_[source].is_free = true;
      machine_->reopen(result_.outline->sources[source]);
    };
  }

  RunResult run() {
    Status status = Status::needs_input;
    while (status == Status::needs_input) {
      throw_if_cancelled();
      for (std::size_t source = 0; source < seats_.size(); ++source) serve(source);
      status = machine_->run();
      tracker_.report();
    }
    if (status == Status::finished && next_ < program_.cores.size())
      throw Error("the graph drops some of a block's tokens before its last stage, so no core is ever free");
    if (status == Status::deadlocked) result_.deadlock = diagnose(*machine_);
    for (std::size_t source = 0; source < seats_.size(); ++source) release(source);
    for (; next_ < program_.cores.size(); ++next_)
      result_.cores.push_back({program_.cores[next_].block, program_.cores[next_].instructions.size()});
    result_.cycles = result_.deadlock ? result_.deadlock->time : tracker_.cycles();
    result_.occupancy = tracker_.finish(result_.cycles, result_.totals);
    add_overview(result_, program_.trace);
    sum_up_cores(result_);
    return std::move(result_);
  }

 private:
  struct Seat {
    std::string name;
    CoreFeed feed;
    bool is_free = true;
    std::optional<CoreResult> running = {};
    std::uint64_t retired_before = 0;
  };

  std::unique_ptr<Machine> prepared_machine(const Backend& backend) const {
    std::unique_ptr<Machine> machine = backend.instantiate();
    if (records_ != nullptr) warm_caches(*machine, *result_.outline, program_, *records_);
    return machine;
  }

  void serve(std::size_t source) {
    Seat& seat = seats_[source];
    if (std::exchange(seat.is_free, false)) {
      release(source);
      if (next_ < program_.cores.size()) {
        const pto::CoreProgram& code = program_.cores[next_++];
        seat.running = {.block = code.block,
                        .records = code.instructions.size(),
                        .core = seat.name,
                        .begin = tracker_.retired_until(source)};
        seat.retired_before = tracker_.retired(source);
        if (records_ == nullptr)
          seat.feed.queue(code);
        else
          seat.feed.queue(code, records_->blocks.at(code.block), transfer_packers_[source]);
      }
    }
    seat.feed.top_up();
    if (seat.feed.is_empty()) seat.feed.close();
  }

  void release(std::size_t source) {
    Seat& seat = seats_[source];
    if (!seat.running) return;
    CoreResult& core = result_.cores.emplace_back(*std::exchange(seat.running, std::nullopt));
    core.deadlock = result_.deadlock;
    core.cycles = core.deadlock ? core.deadlock->time : tracker_.retired_until(source);
    seat.feed.conclude(core, seat.retired_before);
  }

  const pto::Program& program_;
  const pto::Trace* records_;
  RunResult result_;
  std::unique_ptr<Machine> machine_;
  Tracker tracker_;
  std::deque<pto::Packer> packers_;
  std::deque<pto::TransferPacker> transfer_packers_;
  std::vector<Seat> seats_;
  std::size_t next_ = 0;  // among the program's cores
};

}  // namespace

RunResult run_on_shared_cores(const Backend& backend, const pto::Program& program, const pto::Trace* records,
                              const RunOptions& options) {
  if (records == nullptr && pto::asks_for_transfers(*backend.graph))
    throw std::invalid_argument("the trace was decoded for other graphs than this one");
  return SharedCores(backend, program, records, options).run();
}

}  // namespace gfsim
