// An explanation, for people and as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/change_text.h"
#include "analysis/explain.h"

namespace gfsim {

// `heading` names the inputs, and goes below the verdict.
std::string explanation_text(const analysis::Explanation& explanation, const analysis::RecordedRun& run,
                             std::string_view heading);
// The run's summary, with more members; for `write_summary`.
nlohmann::ordered_json explanation_object(const analysis::Explanation& explanation,
                                          const analysis::RecordedRun& run);

// "block 2, sequence 13, trace line 14"
std::string place_text(const analysis::TokenName& name, bool several_blocks);
nlohmann::ordered_json token_object(const analysis::TokenName& name);

}  // namespace gfsim
