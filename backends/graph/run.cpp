#include "backends/graph/run.h"

#include <algorithm>

#include "backends/run/results_of_run.h"
#include "backends/run/tracker.h"
#include "blocks/observe/observe.h"
#include "support/threads/cancellation.h"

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
                    traffic.ticks += now;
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

// Tells the tracker of the tokens that the supply has appended since the last call.
class Admissions {
 public:
  Admissions(Machine& machine, Tracker& tracker, const Outline& outline, Recorder* recorder)
      : machine_(machine),
        tracker_(tracker),
        outline_(outline),
        recorder_(recorder),
        counts_(outline.sources.size()) {}

  void replenish(TokenSupply& tokens) {
    if (!tracker_.follows_tokens()) return tokens.replenish(machine_);
    known_.clear();
    for (const std::size_t source : outline_.sources) known_.push_back(machine_.feed(source).backlog.size());
    tokens.replenish(machine_);
    for (std::uint32_t source = 0; source < known_.size(); ++source) {
      const Graph& graph = machine_.graph();
      const TokenList& backlog = machine_.feed(outline_.sources[source]).backlog;
      if (backlog.size() == known_[source]) continue;
      const Layout& layout = BlockView(graph, graph.blocks[outline_.sources[source]]).layout("out");
      const Token* token = nullptr;
      for (std::size_t i = 0; i < backlog.size(); ++i) {
        token = i == 0 ? backlog.front() : token->next;
        if (i < known_[source]) continue;
        const std::uint32_t number = counts_[source]++;
        tracker_.admit(source, token->words(), source, {number, number});
        if (recorder_ != nullptr) recorder_->offered(source, layout, token->words());
      }
    }
  }

 private:
  Machine& machine_;
  Tracker& tracker_;
  const Outline& outline_;
  Recorder* recorder_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::size_t> known_;
};

}  // namespace

RunResult run_graph(const Backend& backend, TokenSupply& tokens, const RunOptions& options) {
  RunResult result = start_result(backend, false, options);
  const std::unique_ptr<Machine> machine = backend.instantiate();
  count_traffic(*machine, Role::source, result.sources);
  count_traffic(*machine, Role::sink, result.sinks);
  TokenCollector taken(*machine, terminals(*backend.graph, Role::sink), options.on_token);
  TokenCollector observed(*machine, observed_places(*backend.graph), options.on_observed);
  Tracker tracker(*machine, 0, result, options);
  Admissions admissions(*machine, tracker, *result.outline, options.recorder);

  do {
    throw_if_cancelled();
    admissions.replenish(tokens);
    result.status = machine->run(options.until);
    tracker.report();
    if (!options.on_progress) continue;
    std::uint64_t offered = 0;
    for (const TerminalTraffic& source : result.sources) offered += source.tokens;
    options.on_progress(offered, tokens.fraction_supplied());
  } while (result.status == Status::needs_input);

  taken.flush();
  observed.flush();
  result.cycles = result.status == Status::paused ? options.until : tracker.cycles();
  result.occupancy = tracker.finish(result.cycles, result.totals);
  if (result.status == Status::deadlocked) result.deadlock = diagnose(*machine);
  return result;
}

}  // namespace gfsim
