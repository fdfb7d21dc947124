#include "sim/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace gfsim {
namespace {

// These head columns and fill cells of CSV files.
std::string checked_word(const std::string& word, std::string_view what) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  if (word.empty() || word.size() > 256 || !std::ranges::all_of(word, is_plain))
    throw Error(
        fmt::format("the graph's description: the name of {} takes only letters, digits, _ and .", what));
  return word;
}

class OutlineNames {
 public:
  explicit OutlineNames(const Graph& graph) {
    for (const GaugeNode& gauge : graph.gauges) gauges_.emplace(gauge.name, gauges_.size());
  }

  std::size_t gauge(const std::string& name) const {
    const auto found = gauges_.find(name);
    if (found == gauges_.end())
      throw Error("the graph's description names a gauge that it lacks: " + printable(name));
    return found->second;
  }

 private:
  std::map<std::string_view, std::size_t> gauges_;
};

std::vector<std::size_t> queues_of_blocks(const Graph& graph, std::string_view group, auto is_chosen) {
  std::vector<std::size_t> queues;
  for (const BlockNode& block : graph.blocks) {
    if (!is_chosen(*block.spec)) continue;
    const std::vector<std::size_t>& more = BlockView(graph, block).queues(group);
    queues.insert(queues.end(), more.begin(), more.end());
  }
  return queues;
}

bool has_lanes(const BlockSpec& spec) { return std::ranges::any_of(spec.gauges, &GaugeSpec::is_lane); }

std::vector<Outline::Stage> default_stages(const Graph& graph) {
  const auto in_role = [](Role role) { return [role](const BlockSpec& spec) { return spec.role == role; }; };
  std::vector<Outline::Stage> stages{
      {"enter", 'e', Transfer::push, queues_of_blocks(graph, "out", in_role(Role::source))},
      {"start", 'X', Transfer::pop, queues_of_blocks(graph, "in", has_lanes)},
      {"complete", 'c', Transfer::push, queues_of_blocks(graph, "out", has_lanes)},
      {"leave", 'R', Transfer::pop, queues_of_blocks(graph, "in", in_role(Role::sink))}};
  std::erase_if(stages, [](const Outline::Stage& stage) { return stage.queues.empty(); });
  return stages;
}

std::vector<Outline::Stage> described_stages(const Graph& graph) {
  std::vector<Outline::Stage> stages;
  if (graph.description.stages.size() > max_named_stages)
    throw Error(fmt::format("a graph names at most {} stages", max_named_stages));
  for (const Description::Stage& stage : graph.description.stages) {
    const std::string& letter = stage.letter.empty() ? stage.name : stage.letter;
    stages.push_back({checked_word(stage.name, "a stage"),
                      checked_word(letter, "a stage's letter").front(),
                      stage.is_pop ? Transfer::pop : Transfer::push,
                      {},
                      stage.counted_by});
    for (const std::string& queue : stage.queues) stages.back().queues.push_back(graph.find_queue(queue));
  }
  return stages;
}

std::vector<Outline::Lane> default_lanes(const Graph& graph) {
  std::vector<Outline::Lane> lanes;
  for (std::size_t gauge = 0; gauge < graph.gauges.size(); ++gauge) {
    if (!graph.gauges[gauge].spec->is_lane) continue;
    const BlockNode& block = graph.blocks[graph.gauges[gauge].block];
    const auto of_block = [&](const GaugeNode& other) {
      return other.block == graph.gauges[gauge].block && other.spec->is_lane;
    };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(graph.gauges, of_block));
    const std::size_t number =
        lanes.empty() || lanes.back().kind != block.path ? 0 : lanes.back().number + 1U;
    lanes.push_back({count == 1 ? block.path : block.path + std::to_string(number), block.path, "",
                     static_cast<std::uint16_t>(number), gauge});
    if (const auto& inputs = BlockView(graph, block).queues("in"); inputs.size() == count)
      lanes.back().queue = inputs[number];
  }
  return lanes;
}

std::vector<Outline::Lane> described_lanes(const Graph& graph) {
  const OutlineNames names(graph);
  std::vector<Outline::Lane> lanes;
  std::map<std::pair<std::string_view, std::string_view>, std::uint16_t> counts;
  for (const Description::Lane& lane : graph.description.lanes) {
    lanes.push_back({checked_word(lane.name, "a lane"), checked_word(lane.kind, "a kind of lane"), lane.core,
                     counts[{lane.kind, lane.core}]++, names.gauge(lane.gauge)});
    if (!lane.window.empty()) lanes.back().window = names.gauge(lane.window);
    if (!lane.queue.empty()) lanes.back().queue = graph.find_queue(lane.queue);
  }
  return lanes;
}

std::vector<std::size_t> sources_of(const Graph& graph) {
  std::vector<std::size_t> sources;
  for (const Description::Core& core : graph.description.cores) {
    checked_word(core.name, "a core");
    for (const auto& [unit, path] : core.sources) {
      const std::size_t block = graph.find_block(path);
      if (graph.blocks[block].spec->role != Role::source || std::ranges::count(sources, block) > 0)
        throw Error("the graph's description: " + path + " is no source, or is named twice");
      sources.push_back(block);
    }
  }
  std::vector<std::size_t> rest = graph.blocks_with(Role::source);
  std::erase_if(rest, [&](std::size_t block) { return std::ranges::count(sources, block) > 0; });
  std::ranges::sort(rest, {},
                    [&](std::size_t block) -> const std::string& { return graph.blocks[block].path; });
  sources.insert(sources.end(), rest.begin(), rest.end());
  return sources;
}

}  // namespace

Outline::Outline(const Graph& graph)
    : stages(graph.description.stages.empty() ? default_stages(graph) : described_stages(graph)),
      lanes(graph.description.lanes.empty() ? default_lanes(graph) : described_lanes(graph)),
      sources(sources_of(graph)) {
  if (lanes.size() >= no_lane) throw Error(fmt::format("a graph reports on fewer than {} lanes", no_lane));
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    if (stages[stage].letter == 'X') executing = stage;
    if (!stages[stage].counted_by.empty() && stages[stage].queues.size() > sources.size())
      throw Error("stage " + stages[stage].name + " counts tokens, so it takes one queue for each source");
  }
  for (const Lane& lane : lanes) {
    if (std::ranges::count(kinds, lane.kind) == 0) kinds.push_back(lane.kind);
  }
  const auto add_label = [&](const std::string& name) {
    const auto given = graph.description.labels.find(name);
    labels.push_back(given == graph.description.labels.end() ? name : checked_word(given->second, "a label"));
  };
  for (const GaugeNode& gauge : graph.gauges) add_label(gauge.name);
  for (const QueueNode& queue : graph.queues) add_label(queue.name);
}

std::optional<std::size_t> Outline::stage_named(std::string_view name) const {
  const auto found = std::ranges::find(stages, name, &Stage::name);
  if (found == stages.end()) return std::nullopt;
  return static_cast<std::size_t>(found - stages.begin());
}

}  // namespace gfsim
