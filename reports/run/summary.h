// A run in brief, for people and as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "backends/run/result.h"
#include "support/output.h"

namespace gfsim {

inline constexpr unsigned summary_version = 1;

// The size of the input, the time that it took, and the reasons to doubt that.
std::string headline_text(const RunResult& result);
// The headline, and how busy the parts were.
std::string summary_text(const RunResult& result);
// Each core that is stuck, with who waits for what in the first; empty if none is.
std::string deadlock_text(const RunResult& result);

// For reports that add to it. Its list of exceptions is empty, since there may be millions.
nlohmann::ordered_json summary_object(const RunResult& result);
// Writes such an object, with the exceptions.
void write_summary(const nlohmann::ordered_json& summary, const RunResult& result, TextSink& out);
void write_summary(const RunResult& result, TextSink& out);
std::string summary_json(const RunResult& result);

// The mean level of the gauges that the graph puts in its summary, under their names.
std::vector<Occupancy> headline_gauges(const RunResult& result);

}  // namespace gfsim
