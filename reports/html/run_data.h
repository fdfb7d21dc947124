// The parts of a report's data. Their members are named as the scripts in report/ use them.
#pragma once

#include <nlohmann/json.hpp>

#include "reports/html/highlights.h"
#include "reports/html/report.h"

namespace gfsim {

template <class Items, class Describe>
nlohmann::ordered_json list_of(const Items& items, Describe describe) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const auto& item : items) list.push_back(describe(item));
  return list;
}

// All that the page shows of one run, in about `most_bytes` at most.
nlohmann::ordered_json run_data(const ReportedRun& reported, const Selection& selection,
                                const Highlights& highlights, std::size_t most_bytes, Omissions& omissions);

nlohmann::ordered_json explanation_data(const analysis::Explanation& explanation,
                                        const analysis::RecordedRun& run);
// What a trace asks of any machine: its program's lines, its on-chip memory, its arithmetic and its bytes.
nlohmann::ordered_json kernel_data(const analysis::RecordedRun& run, Omissions& omissions);

// Also tells the highlights of two runs what changed, and which tokens match.
nlohmann::ordered_json diff_data(const analysis::Diff& diff, std::span<Highlights> sides,
                                 Omissions& omissions);

}  // namespace gfsim
