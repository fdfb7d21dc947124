// DavinciOO as a model, which every tool takes.
#pragma once

#include <array>

#include "sim/model.h"

namespace gfsim::davinci {

const ModelPtr& model();

inline constexpr auto stage_width_keys = std::to_array<std::string_view>(
    {"frontend_width.fetch_width", "frontend_width.rob_alloc_width", "frontend_width.rob_issue_width",
     "frontend_width.rename_width", "frontend_width.dispatch_width"});

inline bool is_frozen(const Config& config) { return config.text("model.semantics") == "frozen"; }
inline bool has_sized_prices(const Config& config) { return config.text("model.price_policy") == "sized-v2"; }

}  // namespace gfsim::davinci
