#include "reports/html/report.h"

#include <nlohmann/json.hpp>

#include "reports/diff_report.h"
#include "reports/html/page.h"
#include "reports/html/timeline_data.h"
#include "reports/summary.h"
#include "reports/views/stages.h"
#include "sim/graph_json.h"
#include "topologies/davinci/topology.h"

namespace gfsim {

extern const std::string_view report_script;

namespace {

using nlohmann::ordered_json;

// With D3 and all else, a report then stays under 10 MB.
constexpr std::size_t timeline_bytes = 7'500'000;

template <class Items, class Describe>
ordered_json list_of(const Items& items, Describe describe) {
  ordered_json list = ordered_json::array();
  for (const auto& item : items) list.push_back(describe(item));
  return list;
}

ordered_json instruction_link(const InstructionName& name, bool several_blocks) {
  return {{"block", name.block},
          {"position", name.position},
          {"opcode", name_of(name.opcode)},
          {"place", place_text(name, several_blocks)}};
}

ordered_json explanation_data(const Explanation& explanation, bool several_blocks) {
  const auto cause = [](const CauseCycles& share) {
    const bool waiting = share.cause.kind == Cause::Kind::engine_wait;
    const bool of_engine = waiting || share.cause.kind == Cause::Kind::execution;
    return ordered_json{{"name", share.cause.name()},
                        {"engine", of_engine ? name_of(share.cause.engine) : ""},
                        {"waiting", waiting},
                        {"cycles", share.cycles}};
  };
  const auto heavy = [&](const HeavyInstruction& one) {
    return ordered_json{{"instruction", instruction_link(one.name, several_blocks)}, {"cycles", one.cycles}};
  };
  const auto line = [](const HeavyLine& one) {
    return ordered_json{{"source", one.source}, {"instructions", one.instructions}, {"cycles", one.cycles}};
  };
  const auto what_if = [&](const WhatIf& one) {
    return ordered_json{{"description", one.description},
                        {"set", one.set},
                        {"cycles", one.cycles},
                        {"change", percent_change(explanation.cycles, one.cycles)}};
  };
  const Bounds& bounds = explanation.bounds;
  return {{"verdict", explanation.verdict},
          {"block", explanation.path.block},
          {"causes", list_of(explanation.path.causes, cause)},
          {"heaviest", list_of(explanation.heaviest, heavy)},
          {"lines", list_of(explanation.heaviest_lines, line)},
          {"whatIfs", list_of(explanation.what_ifs, what_if)},
          {"whatIfsLeftOut", explanation.what_ifs_left_out},
          {"bounds",
           {{"busiestEngine", name_of(bounds.busiest_engine)},
            {"engine", bounds.engine},
            {"dataFlow", bounds.data_flow},
            {"frontEnd", bounds.front_end}}}};
}

// For each opcode that occurs, the cycles that its instructions spent in each stage.
ordered_json stage_times(std::span<const SelectedCore> cores) {
  struct Totals {
    std::uint64_t count = 0;
    std::array<Time, stage_spans.size()> cycles{};
  };
  std::array<Totals, pto::opcodes.size()> by_opcode{};
  for (const SelectedCore& selected : cores) {
    for (const davinci::Executed& at :
         std::span(selected.core.executed).subspan(selected.first, selected.last - selected.first)) {
      Totals& totals = by_opcode[static_cast<std::size_t>(at.opcode)];
      ++totals.count;
      for (std::size_t i = 0; i < stage_spans.size(); ++i)
        totals.cycles[i] += at.stamps[i + 1] - at.stamps[i];
    }
  }
  ordered_json list = ordered_json::array();
  for (std::size_t opcode = 0; opcode < by_opcode.size(); ++opcode) {
    const auto& [count, cycles] = by_opcode[opcode];
    if (count > 0) list.push_back({{"opcode", opcode}, {"count", count}, {"cycles", cycles}});
  }
  return list;
}

// The gauges and then the queues are in the order of the levels.
ordered_json topology_data(const Graph& graph) {
  const auto queue = [](const QueueNode& node) {
    return ordered_json{{"from", node.producer},
                        {"to", node.consumer},
                        {"latency", node.shape.latency},
                        {"rate", node.shape.rate}};
  };
  return {{"blocks", list_of(graph.blocks,
                             [](const BlockNode& node) {
                               return ordered_json{{"path", node.path}, {"kind", node.spec->kind}};
                             })},
          {"gaugeOwners", list_of(graph.gauges, [](const GaugeNode& node) { return node.block; })},
          {"queues", list_of(graph.queues, queue)}};
}

ordered_json config_data(const davinci::Config& config) {
  return list_of(davinci::key_specs(), [&](const davinci::KeySpec& spec) {
    return ordered_json{{"key", spec.name},
                        {"value", spec.text(config[spec.key])},
                        {"initial", spec.text(spec.initial)},
                        {"help", spec.help}};
  });
}

// Notes on a trace start with its path.
std::string without_folder(const std::string& note, const std::string& path) {
  return note.starts_with(path) ? file_name(path) + note.substr(path.size()) : note;
}

ordered_json whole_run_data(const std::string& title, const ReportedRun& reported) {
  const davinci::RunResult& result = reported.run.result;
  std::size_t exceptions = 0;
  for (const davinci::CoreResult& core : result.cores) exceptions += core.exceptions.size();
  const auto lane = [](const davinci::Lane& one) {
    return ordered_json{{"name", one.name()}, {"engine", name_of(one.kind)}};
  };
  return {{"title", title},
          {"records", result.records},
          {"cycles", result.cycles},
          {"cores", result.cores.size()},
          {"exceptions", exceptions},
          {"flatPriced", result.flat_priced()},
          {"deadlock", deadlock_text(result)},
          {"notes",
           list_of(result.notes,
                   [&](const std::string& note) { return without_folder(note, reported.run.trace->name); })},
          {"explanation", reported.explanation != nullptr
                              ? explanation_data(*reported.explanation, result.cores.size() > 1)
                              : ordered_json()},
          {"lanes", list_of(davinci::lanes_of(result.config), lane)},
          {"topology", topology_data(*result.graph)},
          {"config", config_data(result.config)},
          {"fingerprint", fingerprint(*result.graph)}};
}

ordered_json run_data(const std::string& title, const ReportedRun& reported, const Selection& selection,
                      const Highlights& highlights, std::size_t most_bytes) {
  const std::vector<SelectedCore> cores = select_cores(reported.run, selection);
  Omissions omissions = omitted_instructions(reported.run, selection, count_instructions(cores));
  CycleRange cycles{selection.cycles.begin, 0};
  for (const SelectedCore& core : cores)
    cycles.end = std::max(cycles.end, std::min(core.result.cycles, selection.cycles.end));

  ordered_json data = whole_run_data(title, reported);
  data["narrowed"] = selection.narrows();
  if (cycles.begin < cycles.end) {
    data["shown"] = {{"begin", cycles.begin},
                     {"end", cycles.end},
                     {"cores", cores.size()},
                     {"levels", reported.levels.finish(cores)},
                     {"stageTimes", stage_times(cores)}};
    data["shown"]["timeline"] =
        timeline_data(cores, reported.run.result.config, cycles, highlights, most_bytes, omissions);
  }
  data["omissions"] = omissions;
  return data;
}

ordered_json diff_data(const Diff& diff, const std::array<std::string, 2>& titles, Omissions& omissions) {
  constexpr std::size_t most_groups = 200;
  const bool several_blocks = !diff.changes.empty() && diff.changes.back().block != 0;
  const auto groups = [&](std::span<const ChangeGroup> all, const std::string& which) {
    if (all.size() > most_groups) {
      omissions.push_back("lists the largest " + std::to_string(most_groups) + " of " +
                          std::to_string(all.size()) + " groups of " + which +
                          " changes; --summary-out has them all");
    }
    return list_of(all.first(std::min(all.size(), most_groups)), [&](const ChangeGroup& group) {
      return ordered_json{{"title", group_title(group)},
                          {"detail", group.detail},
                          {"first", instruction_link(group.first, several_blocks)},
                          {"side", group.kind == InstructionChange::Kind::removed ? 0 : 1},
                          {"pathCycles", group.path_cycles},
                          {"hiddenCycles", group.hidden_cycles}};
    });
  };
  const auto count = [](const CountChange& change) {
    return ordered_json{{"name", change.name}, {"before", change.before}, {"after", change.after}};
  };
  const auto key = [](const ConfigChange& change) {
    return ordered_json{
        {"key", change.key},
        {"before", change.before},
        {"after", change.after},
        {"cyclesAlone", change.cycles_alone ? ordered_json(*change.cycles_alone) : ordered_json()}};
  };
  return {{"verdict", diff.verdict},
          {"titles", titles},
          {"cycles", {diff.before.cycles, diff.after.cycles}},
          {"change", percent_change(diff.before.cycles, diff.after.cycles)},
          {"records", {diff.before.records, diff.after.records}},
          {"aligned", diff.aligned},
          {"critical", groups(diff.critical, "critical")},
          {"hidden", groups(diff.hidden, "hidden")},
          {"otherCycles", diff.other_cycles},
          {"config", list_of(diff.config, key)},
          {"opcodes", list_of(diff.opcodes, count)},
          {"causes", list_of(diff.causes, count)}};
}

ordered_json empty_report() {
  const auto opcode = [](const pto::OpcodeInfo& info) {
    return ordered_json{{"name", info.name}, {"engine", name_of(info.engine)}};
  };
  return {{"format", "gfsim-report"},
          {"format_version", 1},
          {"opcodes", list_of(pto::opcodes, opcode)},
          {"stamps", davinci::stage_names},
          {"stages", list_of(stage_spans, [](const StageSpan& span) { return span.meaning; })},
          {"changeKinds", InstructionChange::kind_names},
          {"runs", ordered_json::array()}};
}

}  // namespace

Omissions write_run_report(const std::string& title, const ReportedRun& reported, const Selection& selection,
                           TextSink& out) {
  const Highlights highlights(reported.run,
                              reported.explanation != nullptr ? &reported.explanation->path : nullptr);
  ordered_json report = empty_report();
  report["runs"].push_back(run_data(title, reported, selection, highlights, timeline_bytes));
  write_page(report_script, report, out);
  return report["runs"][0]["omissions"].get<Omissions>();
}

Omissions write_diff_report(const std::array<std::string, 2>& titles, const Diff& diff,
                            std::span<const ReportedRun> runs, const Selection& selection, TextSink& out) {
  Omissions omissions;
  if (runs.empty() && selection.narrows())
    omissions.push_back("is not narrowed by " + selection.text() + ": a summary has no timeline");
  ordered_json report = empty_report();
  report["diff"] = diff_data(diff, titles, omissions);
  report["diff"]["omissions"] = omissions;
  for (std::size_t side = 0; side < runs.size(); ++side) {
    Highlights highlights(runs[side].run, &runs[side].explanation->path);
    highlights.mark_changes(diff, side == 0 ? &InstructionChange::before : &InstructionChange::after);
    report["runs"].push_back(run_data(titles[side], runs[side], selection, highlights, timeline_bytes / 2));
    for (const std::string& omission : report["runs"][side]["omissions"].get<Omissions>())
      omissions.push_back((side == 0 ? "of the run before " : "of the run after ") + omission);
  }
  write_page(report_script, report, out);
  return omissions;
}

}  // namespace gfsim
