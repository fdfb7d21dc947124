#include "sweep/run.h"

#include <fmt/format.h>

#include <atomic>
#include <set>

#include "backends/choice.h"
#include "backends/jit.h"
#include "support/error.h"
#include "support/mix.h"
#include "support/text.h"
#include "sweep/batch/journal.h"
#include "sweep/search/search.h"

namespace gfsim::sweep {
namespace {

constexpr std::size_t max_input_notes = 100;

// Takes a row from the journal, or else simulates it and writes it there.
class RowSource {
 public:
  RowSource(const Simulator& simulator, const RunOptions& options, std::size_t rows)
      : simulator_(simulator), options_(options), rows_(rows) {
    if (options.journal.empty()) return;
    journal_.emplace(options.journal, simulator.identity());
    caveats = journal_->caveats();
    if (const std::size_t done = journal_->outcomes().size(); done > 0) {
      options.on_note(fmt::format("resuming with {} of {} done", with_commas(std::min(done, rows)),
                                  counted(rows, "row")));
    } else if (journal_->dropped_other_sweep()) {
      options.on_note(fmt::format(
          "starting afresh: {} was left by a sweep of another model, points or traces", options.journal));
    }
  }

  // From any thread.
  Outcome outcome(std::size_t trace, const Point& point) {
    std::uint64_t key = mix(trace);
    for (const Word value : point) key = mix(key + value);
    const bool is_kept = journal_ && journal_->outcomes().contains(key);
    Simulator::Row row = is_kept ? Simulator::Row{journal_->outcomes().at(key)}
                                 : simulator_.simulate(trace, point, options_.backend);
    const std::lock_guard lock(mutex_);
    for (const Caveat& caveat : row.caveats) {
      if (caveats.add(trace, caveat) && journal_) journal_->record(trace, caveat);
    }
    for (const std::string& note : row.notes) {
      if (noted_.size() < max_input_notes && noted_.insert(note).second) options_.on_note(note);
    }
    if (journal_ && !is_kept) journal_->record(key, row.outcome);
    options_.on_progress(++finished_, rows_);
    return std::move(row.outcome);
  }

  Caveats caveats;

 private:
  const Simulator& simulator_;
  const RunOptions& options_;
  std::size_t rows_, finished_ = 0;
  std::optional<Journal> journal_;
  std::set<std::string> noted_;
  std::mutex mutex_;
};

// So that a program is run only once with each set of arguments.
void group_by_arguments(std::vector<std::size_t>& rows, const Study& study) {
  const std::vector<Axis>& axes = study.space.axes();
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (!axes[axis].is_argument()) continue;
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) {
      return std::pair(study.trace_of(row), study.space.value(study.point_of(row), axis));
    });
  }
}

Results run_listed(const Simulator& simulator, const RunOptions& options) {
  Results results{simulator.study()};
  const Study& study = results.study;
  std::vector<std::size_t> rows = options.shard.rows(study);
  group_by_arguments(rows, study);
  RowSource source(simulator, options, rows.size());
  parallel_for(
      rows.size(),
      [&](std::size_t index) {
        const std::size_t row = rows[index];
        results.outcomes[row] = source.outcome(study.trace_of(row), study.space[study.point_of(row)]);
      },
      options.threads);
  results.caveats = std::move(source.caveats);
  return results;
}

Results run_search(const Simulator& simulator, const Criteria& criteria, const RunOptions& options) {
  if (options.shard.count > 1)
    throw Error("a search chooses each point from those before, so it has no shards");
  Study study = simulator.study();
  const std::size_t traces = study.traces.size();
  RowSource source(simulator, options, study.space.sample().points * traces);
  const Visited visited = search(study, criteria, [&](const Point& point) {
    Outcomes outcomes(traces);
    parallel_for(
        traces, [&](std::size_t trace) { outcomes[trace] = source.outcome(trace, point); }, options.threads);
    return outcomes;
  });
  std::vector<Point> points;
  for (const auto& [point, outcomes] : visited) points.push_back(point);
  study.space.take(std::move(points));
  Results results{.study = std::move(study), .outcomes = {}, .caveats = std::move(source.caveats)};
  for (std::size_t trace = 0; trace < traces; ++trace) {
    for (const auto& [point, outcomes] : visited) results.outcomes.push_back(outcomes[trace]);
  }
  return results;
}

}  // namespace

BackendChoice thrifty_default_backend() {
  constexpr int first_searches = 4, earned_by_a_find = 4;
  return [searches = std::make_shared<std::atomic<int>>(first_searches)](const FrozenGraph& graph) {
    const std::optional<Backend> found = *searches > 0 ? find_specialized(graph) : std::nullopt;
    if (*searches > 0) *searches += found ? earned_by_a_find : -1;
    return found ? *found : fastest_prebuilt(graph);
  };
}

Results run(const Simulator& simulator, const Criteria& criteria, const RunOptions& options) {
  return simulator.study().space.sample().adaptive ? run_search(simulator, criteria, options)
                                                   : run_listed(simulator, options);
}

}  // namespace gfsim::sweep
