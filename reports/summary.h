// A run in brief, for people and as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "topologies/davinci/results.h"

namespace gfsim {

inline constexpr unsigned summary_format_version = 1;

std::string summary_text(const davinci::RunResult& result);
// Who waits for what in the first core that deadlocked; empty if none did.
std::string deadlock_text(const davinci::RunResult& result);

std::string summary_json(const davinci::RunResult& result);
// The same, for reports that add to it.
nlohmann::ordered_json summary_object(const davinci::RunResult& result);
// The fingerprint and the back end, with which every summary ends.
void add_model_identity(nlohmann::ordered_json& summary, const Graph& graph, const BackendInfo& backend);

}  // namespace gfsim
