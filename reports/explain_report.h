// An explanation, for people and as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reports/explain.h"

namespace gfsim {

// `heading` follows the verdict, and names the inputs.
std::string explanation_text(const Explanation& explanation, const davinci::RunResult& result,
                             std::string_view heading = "");
// The run's summary, with more members.
std::string explanation_json(const Explanation& explanation, const davinci::RunResult& result);

// "sequence 12, trace line 13", with the block if there are several and the source line if there is one.
std::string place_text(const InstructionName& name, bool several_blocks);
nlohmann::ordered_json instruction_object(const InstructionName& name);
// "+12.5%": how much `after` is above `before`.
std::string percent_change(Time before, Time after);

}  // namespace gfsim
