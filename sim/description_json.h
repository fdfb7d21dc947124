#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/description.h"

namespace gfsim {

// Members that have their default are left out.
nlohmann::json description_json(const Description& description);
// An unknown key, or a value of the wrong type, is an Error.
Description parse_description(std::string_view json);

}  // namespace gfsim
