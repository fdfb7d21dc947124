#include "reports/html/timeline_data.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "reports/html/chunk.h"
#include "reports/html/packed.h"
#include "reports/html/time_bins.h"
#include "reports/views/stages.h"
#include "reports/views/token_text.h"
#include "support/text.h"
#include "support/threads/parallel.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;
using MachineCores = std::span<const SelectedCore>;

constexpr std::size_t max_swimlanes = 4096, overview_bins_in_all = 300'000;
constexpr std::uint32_t chunk_tokens = 4096;

bool holds_path(MachineCores cores, const analysis::RecordedRun& run) {
  return !run.path.steps.empty() && (!runs_on_copies(run.result) || cores[0].index == run.path.core);
}

// For each swimlane and emphasis, and each cause on the path, the share of each bin that it takes.
class Overview {
 public:
  Overview(CycleRange cycles, std::size_t swimlanes)
      : cycles_(cycles),
        empty_(cycles.begin, std::clamp<std::size_t>(overview_bins_in_all / swimlanes, 4, 4096)) {
    empty_.reach(cycles.end);
  }

  void add_machine(MachineCores cores, const Highlights& highlights) {
    constexpr std::size_t emphases = 4, on_path = 1, changed = 2;
    Layers layers(highlights.run().outline().lanes.size() * emphases);
    for (const SelectedCore& selected : cores) {
      for (const analysis::Service& work : selected.core.services) {
        const std::size_t emphasis =
            (highlights.change_of(selected.index, work.position).kind != 0 ? changed : 0) +
            (highlights.steps_of(selected.index, work.position).empty() ? 0 : on_path);
        add(layers[work.lane * emphases + emphasis], work.start, work.end);
      }
    }
    for (std::size_t i = 0; i < layers.size(); ++i)
      pack(layers[i], {cores[0].machine, i / emphases, i % emphases});
  }

  void add_path(const analysis::CriticalPath& path, std::uint32_t machine) {
    Layers layers(path.causes.size());
    for (const analysis::PathStep& step : path.steps) add(layers[step.cause], step.begin, step.end);
    for (std::size_t cause = 0; cause < layers.size(); ++cause) pack(layers[cause], {machine, "path", cause});
  }

  ordered_json finish() const {
    return {{"binCycles", empty_.width()},
            {"bins", empty_.size()},
            {"layers", layers_},
            {"thousandths", shares_.finish()}};
  }

 private:
  using Layers = std::vector<std::optional<TimeBins>>;

  void add(std::optional<TimeBins>& layer, Time begin, Time end) const {
    if (!cycles_.overlaps(begin, end)) return;
    if (!layer) layer = empty_;
    layer->add(std::max(begin, cycles_.begin), std::min(end, cycles_.end));
  }

  void pack(const std::optional<TimeBins>& layer, ordered_json description) {
    if (!layer) return;
    layers_.push_back(std::move(description));
    for (std::size_t bin = 0; bin < layer->size(); ++bin) {
      // Rounding up keeps rare work visible.
      shares_.numbers(static_cast<std::uint64_t>(
          std::ceil(1000 * (*layer)[bin] / static_cast<double>(layer->cycles_in(bin)))));
    }
  }

  CycleRange cycles_;
  TimeBins empty_;
  ordered_json layers_ = ordered_json::array();
  Packer shares_;
};

void add_chunks(const SelectedCore& selected, const RunResult& run, std::vector<Chunk>& chunks) {
  for (std::uint32_t first = selected.first; first < selected.last; first += chunk_tokens) {
    Chunk chunk{&selected, first, std::min(selected.last, first + chunk_tokens), never};
    for (std::uint32_t position = first; position < chunk.last; ++position) {
      if (selected.chosen[position])
        chunk.arrival = std::min(chunk.arrival, Passage(selected.core.executed[position], run).begin());
    }
    if (chunk.arrival != never) chunks.push_back(std::move(chunk));
  }
}

// Packs a few at a time, so that little is packed in vain. Returns how many fit.
std::size_t pack_chunks(std::span<Chunk> chunks, const Highlights& highlights, std::size_t room) {
  constexpr std::size_t at_a_time = 32, bytes_around_a_chunk = 150;
  for (std::size_t i = 0, bytes = 0; i < chunks.size(); ++i) {
    if (i % at_a_time == 0)
      parallel_for(std::min(at_a_time, chunks.size() - i),
                   [&](std::size_t job) { chunks[i + job].pack(highlights); });
    bytes +=
        chunks[i].timing.size() + chunks[i].names.size() + chunks[i].details.size() + bytes_around_a_chunk;
    if (bytes > room) return i;
  }
  return chunks.size();
}

ordered_json chunk_list(std::span<Chunk> chunks) {
  std::ranges::sort(chunks, {},
                    [](const Chunk& chunk) { return std::pair(chunk.selected->index, chunk.first); });
  ordered_json list = ordered_json::array();
  for (Chunk& chunk : chunks) {
    list.push_back({{"block", chunk.selected->core.block},
                    {"first", chunk.first},
                    {"count", chunk.last - chunk.first},
                    {"begin", std::min(chunk.begin, chunk.end)},
                    {"end", chunk.end},
                    {"timing", std::move(chunk.timing)},
                    {"names", std::move(chunk.names)},
                    {"details", std::move(chunk.details)}});
  }
  return list;
}

}  // namespace

nlohmann::ordered_json timeline_data(std::span<const SelectedCore> cores, CycleRange cycles,
                                     const Highlights& highlights, std::size_t most_bytes,
                                     Omissions& omissions) {
  const analysis::RecordedRun& run = highlights.run();
  const std::size_t lanes = std::max<std::size_t>(1, run.outline().lanes.size());
  // The critical path's machine comes first, so it is never left out.
  std::vector<MachineCores> machines = by_machine(cores);
  std::ranges::stable_partition(machines,
                                [&](MachineCores of_machine) { return holds_path(of_machine, run); });
  if (const std::size_t most = std::max<std::size_t>(1, max_swimlanes / lanes); most < machines.size()) {
    omissions.push_back(fmt::format("has swimlanes for {} of {}; --block N shows any other",
                                    with_commas(most), counted(machines.size(), "core")));
    machines.resize(most);
  }

  ordered_json timeline = {{"hasPath", holds_path(machines[0], run)}};
  Overview overview(cycles, machines.size() * lanes);
  std::vector<Chunk> chunks;
  for (const MachineCores of_machine : machines) {
    timeline["machines"].push_back(of_machine[0].machine);
    overview.add_machine(of_machine, highlights);
    for (const SelectedCore& selected : of_machine) add_chunks(selected, run.result, chunks);
  }
  if (holds_path(machines[0], run)) overview.add_path(run.path, machines[0][0].machine);
  timeline["overview"] = overview.finish();

  std::ranges::stable_sort(chunks, {}, &Chunk::arrival);
  const std::size_t fitting =
      pack_chunks(chunks, highlights, most_bytes - std::min(most_bytes, timeline.dump().size()));
  const Time detail_end =
      fitting < chunks.size() ? std::max(cycles.begin, chunks[fitting].arrival) : cycles.end;
  if (fitting < chunks.size()) {
    omissions.push_back(
        fmt::format("holds single {}s up to cycle {} and only averages after it, to stay small; --cycles {}: "
                    "shows the next ones",
                    token_noun(run.result), with_commas(detail_end), detail_end));
  }
  timeline["detailEnd"] = detail_end;
  timeline["chunks"] = chunk_list(std::span(chunks).first(fitting));
  return timeline;
}

}  // namespace gfsim
