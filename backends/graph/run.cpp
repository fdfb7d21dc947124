#include "backends/graph/run.h"

#include <algorithm>

namespace gfsim {
namespace {

void count_traffic(Machine& machine, Role role, std::vector<TerminalTraffic>& totals) {
  const std::vector<Terminal> ends = terminals(machine.graph(), role);
  totals.resize(ends.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    totals[i].path = ends[i].path;
    machine.watch(ends[i].queue, role == Role::source ? Transfer::push : Transfer::pop,
                  [&traffic = totals[i]](Time now, const Word*) {
                    if (traffic.tokens++ == 0) traffic.first = now;
                    traffic.last = now;
                  });
  }
}

// Holds back one tick's tokens, because back ends tell of different queues in different orders.
class SinkCollector {
 public:
  SinkCollector(Machine& machine, const GraphRunOptions& options)
      : options_(options), sinks_(terminals(machine.graph(), Role::sink)) {
    for (std::size_t i = 0; options.on_token && i < sinks_.size(); ++i) {
      machine.watch(sinks_[i].queue, Transfer::pop, [this, i](Time now, const Word* token) {
        if (now != tick_) flush();
        tick_ = now;
        held_.emplace_back(i, words_.size());
        words_.insert(words_.end(), token, token + sinks_[i].layout->words());
      });
    }
  }
  SinkCollector(const SinkCollector&) = delete;

  void flush() {
    std::ranges::sort(held_);
    for (const auto& [sink, start] : held_) options_.on_token(sinks_[sink], tick_, &words_[start]);
    held_.clear();
    words_.clear();
  }

 private:
  const GraphRunOptions& options_;
  std::vector<Terminal> sinks_;
  Time tick_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> held_;  // a sink, and where its token starts in `words_`
  std::vector<Word> words_;
};

}  // namespace

GraphResult run_graph(const Backend& backend, TokenSupply& tokens, const GraphRunOptions& options) {
  GraphResult result{.graph = backend.graph, .backend = backend.info};
  const std::unique_ptr<Machine> machine = backend.instantiate();
  count_traffic(*machine, Role::source, result.sources);
  count_traffic(*machine, Role::sink, result.sinks);
  SinkCollector collector(*machine, options);
  std::optional<OccupancyMeters> meters;
  if (options.meter_everything) meters.emplace(*machine);
  if (options.on_machine) options.on_machine(*machine);

  do {
    tokens.replenish(*machine);
    result.status = machine->run(options.until);
    if (!options.on_progress) continue;
    std::uint64_t offered = 0;
    for (const TerminalTraffic& source : result.sources) offered += source.tokens;
    options.on_progress(offered, tokens.fraction_supplied());
  } while (result.status == Status::needs_input);

  collector.flush();
  result.cycles = result.status == Status::paused ? options.until : machine->active_until();
  result.occupancy = meters ? meters->read(result.cycles) : gauge_means(*machine, result.cycles);
  if (result.status == Status::deadlocked) result.deadlock = diagnose(*machine);
  return result;
}

}  // namespace gfsim
