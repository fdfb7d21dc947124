#include "backends/graph/run.h"

#include <algorithm>

#include "blocks/observe/observe.h"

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
class TokenCollector {
 public:
  TokenCollector(Machine& machine, std::vector<Terminal> places, const TokenCallback& tell)
      : tell_(tell), places_(std::move(places)) {
    for (std::size_t i = 0; tell && i < places_.size(); ++i) {
      machine.watch(places_[i].queue, Transfer::pop, [this, i](Time now, const Word* token) {
        if (now != tick_) flush();
        tick_ = now;
        held_.emplace_back(i, words_.size());
        words_.insert(words_.end(), token, token + places_[i].layout->words());
      });
    }
  }
  TokenCollector(const TokenCollector&) = delete;

  void flush() {
    std::ranges::sort(held_);
    for (const auto& [place, start] : held_) tell_(places_[place], tick_, &words_[start]);
    held_.clear();
    words_.clear();
  }

 private:
  const TokenCallback& tell_;
  std::vector<Terminal> places_;
  Time tick_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> held_;  // a place, and where its token starts in `words_`
  std::vector<Word> words_;
};

std::vector<Terminal> observed_places(const Graph& graph) {
  std::vector<Terminal> places;
  for (const auto& [path, watched] : observed_queues(graph)) {
    places.push_back({watched.block, watched.queue, path, &graph.layout_of(watched.queue)});
  }
  return places;
}

}  // namespace

GraphResult run_graph(const Backend& backend, TokenSupply& tokens, const GraphRunOptions& options) {
  GraphResult result{.graph = backend.graph, .backend = backend.info};
  const std::unique_ptr<Machine> machine = backend.instantiate();
  count_traffic(*machine, Role::source, result.sources);
  count_traffic(*machine, Role::sink, result.sinks);
  TokenCollector taken(*machine, terminals(*backend.graph, Role::sink), options.on_token);
  TokenCollector observed(*machine, observed_places(*backend.graph), options.on_observed);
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

  taken.flush();
  observed.flush();
  result.cycles = result.status == Status::paused ? options.until : machine->active_until();
  result.occupancy = meters ? meters->read(result.cycles) : gauge_means(*machine, result.cycles);
  if (result.status == Status::deadlocked) result.deadlock = diagnose(*machine);
  return result;
}

}  // namespace gfsim
