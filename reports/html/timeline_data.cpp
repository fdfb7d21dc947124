#include "reports/html/timeline_data.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "reports/html/chunk.h"
#include "reports/html/packed.h"
#include "reports/html/time_bins.h"
#include "support/parallel.h"
#include "support/text.h"
#include "topologies/davinci/topology.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;

constexpr std::size_t max_swimlanes = 4096, overview_bins_in_all = 400'000;
constexpr std::uint32_t chunk_instructions = 4096;

// The critical path's core comes first, so it is never left out.
std::vector<SelectedCore> cores_with_swimlanes(std::span<const SelectedCore> cores, const CriticalPath* path,
                                               std::size_t most) {
  std::vector<SelectedCore> shown;
  for (const bool critical : {true, false}) {
    for (const SelectedCore& core : cores)
      if (shown.size() < most && critical == (path != nullptr && path->block == core.core.block))
        shown.push_back(core);
  }
  return shown;
}

// For each swimlane and emphasis, and each cause on the path, the share of each bin that it takes.
class Overview {
 public:
  Overview(CycleRange cycles, std::size_t swimlanes)
      : cycles_(cycles),
        empty_(cycles.begin, std::clamp<std::size_t>(overview_bins_in_all / swimlanes, 64, 4096)) {
    empty_.reach(cycles.end);
  }

  void add_core(const SelectedCore& selected, const Highlights& highlights, const LaneIndex& lane_of,
                std::size_t lanes) {
    constexpr std::array emphases{"plain", "critical", "hidden change", "critical change"};
    const std::uint32_t block = selected.core.block;
    Layers layers(lanes * emphases.size());
    for (std::uint32_t position = selected.first; position < selected.last; ++position) {
      const davinci::Executed& at = selected.core.executed[position];
      const std::size_t emphasis = (highlights.change_of(block, position) != 0 ? 2 : 0) +
                                   (highlights.steps_of(block, position).empty() ? 0 : 1);
      add(layers[lane_of(at) * emphases.size() + emphasis], at[davinci::Stage::start],
          at[davinci::Stage::complete]);
    }
    for (std::size_t i = 0; i < layers.size(); ++i)
      if (layers[i])
        pack(*layers[i],
             {{"block", block}, {"lane", i / emphases.size()}, {"emphasis", emphases[i % emphases.size()]}});
  }

  void add_path(const Highlights& highlights) {
    const CriticalPath& path = *highlights.path();
    Layers layers(path.causes.size());
    for (std::uint32_t i = 0; i < path.steps.size(); ++i)
      add(layers[highlights.cause_of(i)], path.steps[i].begin, path.steps[i].end);
    for (std::size_t i = 0; i < layers.size(); ++i)
      if (layers[i]) pack(*layers[i], {{"block", path.block}, {"cause", i}});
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

  void pack(const TimeBins& layer, ordered_json description) {
    layers_.push_back(std::move(description));
    for (std::size_t bin = 0; bin < layer.size(); ++bin) {
      // Rounding up keeps rare work visible.
      shares_.numbers(static_cast<std::uint64_t>(
          std::ceil(1000 * layer[bin] / static_cast<double>(layer.cycles_in(bin)))));
    }
  }

  CycleRange cycles_;
  TimeBins empty_;
  ordered_json layers_ = ordered_json::array();
  Packer shares_;
};

Time first_alloc(const InstructionChunk& chunk) {
  return chunk.core->executed[chunk.first][davinci::Stage::alloc];
}

std::vector<InstructionChunk> chunks_in_time_order(std::span<const SelectedCore> cores) {
  std::vector<InstructionChunk> chunks;
  for (const SelectedCore& core : cores) {
    for (std::uint32_t first = core.first; first < core.last; first += chunk_instructions)
      chunks.push_back({&core.core, first, std::min(core.last, first + chunk_instructions)});
  }
  std::ranges::sort(chunks, {}, [](const InstructionChunk& chunk) {
    return std::tuple(first_alloc(chunk), chunk.core->block, chunk.first);
  });
  return chunks;
}

// Packs a few at a time, so that little is packed in vain. Returns how many fit.
std::size_t pack_chunks(std::span<InstructionChunk> chunks, const Highlights& highlights,
                        const LaneIndex& lane_of, std::size_t room) {
  constexpr std::size_t at_a_time = 32, bytes_around_a_chunk = 128;
  for (std::size_t i = 0, bytes = 0; i < chunks.size(); ++i) {
    if (i % at_a_time == 0)
      parallel_for(std::min(at_a_time, chunks.size() - i),
                   [&](std::size_t job) { chunks[i + job].pack(highlights, lane_of); });
    bytes += chunks[i].timing.size() + chunks[i].details.size() + bytes_around_a_chunk;
    if (bytes > room) return i;
  }
  return chunks.size();
}

ordered_json chunk_list(std::span<InstructionChunk> chunks) {
  ordered_json list = ordered_json::array();
  for (InstructionChunk& chunk : chunks) {
    list.push_back({{"block", chunk.core->block},
                    {"first", chunk.first},
                    {"count", chunk.last - chunk.first},
                    {"begin", chunk.begin},
                    {"end", chunk.end},
                    {"timing", std::move(chunk.timing)},
                    {"details", std::move(chunk.details)}});
  }
  return list;
}

}  // namespace

nlohmann::ordered_json timeline_data(std::span<const SelectedCore> cores, const davinci::Config& config,
                                     CycleRange cycles, const Highlights& highlights, std::size_t most_bytes,
                                     Omissions& omissions) {
  const std::size_t lanes = davinci::lanes_of(config).size();
  const LaneIndex lane_of(config);
  const CriticalPath* path = highlights.path();
  const std::vector<SelectedCore> shown = cores_with_swimlanes(cores, path, max_swimlanes / lanes);
  if (shown.size() < cores.size())
    omissions.push_back(fmt::format("has swimlanes for {} of {}; --block N shows any other",
                                    with_commas(shown.size()), counted(cores.size(), "core")));

  ordered_json timeline;
  Overview overview(cycles, shown.size() * lanes);
  for (const SelectedCore& core : shown) {
    timeline["cores"].push_back({{"block", core.core.block}, {"cycles", core.result.cycles}});
    overview.add_core(core, highlights, lane_of, lanes);
  }
  if (path != nullptr && path->block == shown.front().core.block) overview.add_path(highlights);
  timeline["overview"] = overview.finish();

  std::vector<InstructionChunk> chunks = chunks_in_time_order(shown);
  const std::size_t room = most_bytes - std::min(most_bytes, timeline.dump().size());
  const std::size_t fitting = pack_chunks(chunks, highlights, lane_of, room);
  const Time detail_end =
      fitting < chunks.size() ? std::max(cycles.begin, first_alloc(chunks[fitting])) : cycles.end;
  if (fitting < chunks.size()) {
    omissions.push_back(
        fmt::format("holds single instructions up to cycle {} and only averages after it, to stay small; "
                    "--cycles {}: shows the next ones",
                    with_commas(detail_end), detail_end));
  }
  timeline["detailEnd"] = detail_end;
  timeline["chunks"] = chunk_list(std::span(chunks).first(fitting));
  return timeline;
}

}  // namespace gfsim
