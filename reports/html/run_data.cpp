#include "reports/html/run_data.h"

#include <unordered_map>

#include "reports/html/timeline_data.h"
#include "reports/run/summary.h"
#include "reports/views/stages.h"
#include "reports/views/token_text.h"
#include "sim/graph_json.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;

// For each label, the cycles that its tokens spent in each stage.
ordered_json stage_times(std::span<const SelectedCore> cores, const RunResult& run) {
  const std::size_t stages = run.outline->stages.size();
  constexpr std::size_t most_rows = 256;
  struct Totals {
    std::uint64_t count = 0;
    std::vector<Time> cycles;
  };
  std::map<std::string, Totals> by_label;
  for (const SelectedCore& selected : cores) {
    std::unordered_map<Word, Totals*> by_code;
    for (std::uint32_t position = selected.first; position < selected.last; ++position) {
      if (!selected.chosen[position]) continue;
      Totals*& totals = by_code[label_code(selected.core, position)];
      if (totals == nullptr) {
        totals = &by_label[by_label.size() < most_rows ? token_label(selected.core, position) : "others"];
        totals->cycles.resize(stages - 1);
      }
      ++totals->count;
      const Passage stamps(selected.core.executed[position], run);
      for (std::size_t stage = 1; stage < stages; ++stage)
        totals->cycles[stage - 1] += stamps[stage] - stamps[stage - 1];
    }
  }
  return list_of(by_label, [](const auto& entry) {
    return ordered_json{
        {"name", entry.first}, {"count", entry.second.count}, {"cycles", entry.second.cycles}};
  });
}

// The cycles that each lane worked, summed over the machines.
std::vector<Time> busy_cycles(std::span<const SelectedCore> cores, std::size_t lanes, CycleRange cycles) {
  std::vector<Time> busy(lanes);
  for (const SelectedCore& selected : cores) {
    for (const analysis::Service& work : selected.core.services) {
      if (cycles.overlaps(work.start, work.end))
        busy[work.lane] += std::min(work.end, cycles.end) - std::max(work.start, cycles.begin);
    }
  }
  return busy;
}

// The gauges and then the queues are in the order of the levels.
ordered_json topology_data(const Graph& graph) {
  return {{"blocks",
           list_of(graph.blocks,
                   [](const BlockNode& node) { return ordered_json::array({node.path, node.spec->kind}); })},
          {"gaugeOwners", list_of(graph.gauges, [](const GaugeNode& node) { return node.block; })},
          {"queues", list_of(graph.queues, [](const QueueNode& node) {
             return ordered_json{node.producer, node.consumer, node.shape.latency, node.shape.rate};
           })}};
}

ordered_json config_data(const Config& config) {
  const Config defaults(config.shared_model());
  return list_of(config.settings(), [&](const Setting& setting) {
    return ordered_json{{"key", setting.key},
                        {"value", setting.text},
                        {"initial", defaults.text(setting.key)},
                        {"help", setting.spec->help}};
  });
}

ordered_json block_data(const analysis::RecordedRun& run) {
  ordered_json list = ordered_json::array();
  for (std::size_t i = 0; i < run.cores.size(); ++i) {
    const analysis::RecordedCore& core = run.cores[i];
    ordered_json& entry = list.emplace_back(
        ordered_json{{"block", core.block}, {"name", core.name}, {"count", core.executed.size()}});
    if (core.layout != nullptr) {
      entry["fields"] = list_of(core.layout->fields(), [](const NamedField& field) { return field.name; });
      continue;
    }
    const CoreResult& result = run.result.cores[i];
    entry["cycles"] = result.cycles;
    if (!result.core.empty()) entry["core"] = result.core;
    if (result.retired < result.records) entry["unfinished"] = result.records - result.retired;
  }
  return list;
}

ordered_json outline_data(const Outline& outline) {
  ordered_json spans = ordered_json::array();
  for (std::size_t stage = 0; stage + 1 < outline.stages.size(); ++stage)
    spans.push_back(span_meaning(outline, stage));
  return {{"stages", list_of(outline.stages, [](const Outline::Stage& stage) { return stage.name; })},
          {"spans", std::move(spans)},
          {"executing", outline.executing.value_or(0)},
          {"kinds", outline.kinds},
          {"lanes", list_of(outline.lanes, [](const Outline::Lane& lane) {
             return ordered_json{
                 {"name", lane.name}, {"kind", lane.kind}, {"core", lane.core}, {"level", lane.gauge}};
           })}};
}

ordered_json whole_run_data(const ReportedRun& reported) {
  const analysis::RecordedRun& run = *reported.run;
  const RunResult& result = run.result;
  std::uint64_t exceptions = 0;
  for (const CoreResult& core : result.cores) exceptions += core.exception_count;
  std::vector<std::string> warnings = result.warnings();
  warnings.insert(warnings.end(), result.notes.begin(), result.notes.end());
  ordered_json data = {{"title", reported.title},
                       {"noun", token_noun(result)},
                       {"cycles", result.cycles},
                       {"megahertz", result.graph->description.clock_mhz},
                       {"exceptions", exceptions},
                       {"deadlock", without_folder({deadlock_text(result)}, run)[0]},
                       {"warnings", without_folder(warnings, run)},
                       {"onCopies", runs_on_copies(result)},
                       {"blocks", block_data(run)},
                       {"config", result.config ? config_data(*result.config) : ordered_json::array()},
                       {"fingerprint", fingerprint(*result.graph)}};
  data.update(outline_data(run.outline()));
  if (result.status == Status::finished)
    data["explanation"] = explanation_data(
        reported.explanation != nullptr ? *reported.explanation : analysis::explain(run), run);
  return data;
}

}  // namespace

ordered_json run_data(const ReportedRun& reported, const Selection& selection, const Highlights& highlights,
                      std::size_t most_bytes, Omissions& omissions) {
  const analysis::RecordedRun& run = *reported.run;
  const std::vector<SelectedCore> cores = select_cores(run, selection);
  omissions = omitted_tokens(run, selection, count_tokens(cores));
  CycleRange cycles{selection.cycles.begin, 0};
  for (const SelectedCore& core : cores)
    cycles.end = std::max(cycles.end, std::min(core.cycles, selection.cycles.end));

  ordered_json data = whole_run_data(reported);
  data["narrowed"] = selection.narrows();
  if (run.result.of_trace) data["kernel"] = kernel_data(run, omissions);
  if (cycles.begin < cycles.end) {
    ordered_json& shown =
        data["shown"] = {{"begin", cycles.begin},
                         {"end", cycles.end},
                         {"machines", by_machine(cores).size()},
                         {"busy", busy_cycles(cores, run.outline().lanes.size(), cycles)},
                         {"stageTimes", stage_times(cores, run.result)},
                         {"traffic", reported.meters->traffic(*run.result.graph, cycles.end)},
                         {"levels", reported.meters->levels(run, cores, omissions)}};
    if (!shown["levels"].is_null()) shown["topology"] = topology_data(*run.result.graph);
    const std::size_t taken = data.dump(-1, ' ', false, ordered_json::error_handler_t::replace).size();
    shown["timeline"] =
        timeline_data(cores, cycles, highlights, most_bytes - std::min(most_bytes, taken), omissions);
  }
  data["omissions"] = omissions;
  return data;
}

}  // namespace gfsim
