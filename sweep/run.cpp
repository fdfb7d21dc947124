#include "sweep/run.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "backends/choice.h"
#include "backends/jit.h"
#include "support/text.h"
#include "sweep/journal.h"

namespace gfsim::sweep {

BackendChoice thrifty_default_backend() {
  constexpr int first_searches = 4, earned_by_a_find = 4;
  return [searches = std::make_shared<std::atomic<int>>(first_searches)](const FrozenGraph& graph) {
    const std::optional<Backend> found = *searches > 0 ? find_specialized(graph) : std::nullopt;
    if (*searches > 0) *searches += found ? earned_by_a_find : -1;
    return found ? *found : fastest_prebuilt(graph);
  };
}

Outcomes run(const Workload& workload, const RunOptions& options) {
  Outcomes outcomes(workload.study().rows());
  std::vector<std::size_t> rows = options.shard.rows(workload.study());
  const std::size_t total = rows.size();
  std::optional<Journal> journal;
  if (!options.journal.empty()) journal.emplace(options.journal, workload.identity(), outcomes);
  std::size_t finished = std::erase_if(rows, [&](std::size_t row) { return !outcomes[row].pending(); });
  if (finished > 0) {
    options.on_note(fmt::format("resuming with {} of {} done", with_commas(finished), counted(total, "row")));
  } else if (journal && journal->dropped_other_sweep()) {
    options.on_note(fmt::format("starting afresh: {} was left by a sweep of another model, points or traces",
                                options.journal));
  }

  std::mutex progress;
  parallel_for(
      rows.size(),
      [&](std::size_t index) {
        const std::size_t row = rows[index];
        outcomes[row] = workload.simulate(row, options.backend);
        if (journal) journal->record(row, outcomes[row]);
        const std::lock_guard lock(progress);
        options.on_progress(++finished, total);
      },
      options.threads);
  return outcomes;
}

}  // namespace gfsim::sweep
