#pragma once

#include <string>

#include "oracle/compare.h"

namespace gfsim::oracle {

std::string comparison_text(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);

}  // namespace gfsim::oracle
