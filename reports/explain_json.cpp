#include <nlohmann/json.hpp>

#include "reports/explain_report.h"
#include "reports/summary.h"

namespace gfsim {

nlohmann::ordered_json instruction_object(const InstructionName& name) {
  nlohmann::ordered_json object{{"block", name.block},
                                {"position", name.position},
                                {"sequence", name.sequence},
                                {"opcode", name_of(name.opcode)}};
  if (!name.source.empty()) object["source"] = name.source;
  return object;
}

std::string explanation_json(const Explanation& explanation, const davinci::RunResult& result) {
  nlohmann::ordered_json summary = summary_object(result);
  summary["verdict"] = explanation.verdict;
  summary["critical_block"] = explanation.path.block;
  for (const char* list : {"critical_path", "heaviest_instructions", "heaviest_lines", "what_if"})
    summary[list] = nlohmann::ordered_json::array();
  for (const auto& [cause, cycles] : explanation.path.causes)
    summary["critical_path"].push_back({{"cause", cause.name()}, {"cycles", cycles}});
  for (const auto& [name, cycles] : explanation.heaviest)
    summary["heaviest_instructions"].emplace_back(instruction_object(name))["cycles"] = cycles;
  for (const HeavyLine& line : explanation.heaviest_lines)
    summary["heaviest_lines"].push_back(
        {{"source", line.source}, {"instructions", line.instructions}, {"cycles", line.cycles}});
  for (const WhatIf& what_if : explanation.what_ifs)
    summary["what_if"].push_back(
        {{"description", what_if.description}, {"set", what_if.set}, {"simulated_cycles", what_if.cycles}});
  summary["what_ifs_left_out"] = explanation.what_ifs_left_out;
  const Bounds& bounds = explanation.bounds;
  summary["busiest_engine"] = name_of(bounds.busiest_engine);
  summary["lower_bounds"] = {
      {"engine", bounds.engine}, {"data_flow", bounds.data_flow}, {"front_end", bounds.front_end}};
  return summary.dump(2) + "\n";
}

}  // namespace gfsim
