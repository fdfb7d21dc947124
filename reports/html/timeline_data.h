// The data of a report's timeline: an overview of everything, and as many tokens as there is room for.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reports/html/highlights.h"
#include "reports/views/selection.h"

namespace gfsim {

// `cycles` ends no later than the last of the cores. The result takes about `most_bytes` at most.
nlohmann::ordered_json timeline_data(std::span<const SelectedCore> cores, CycleRange cycles,
                                     const Highlights& highlights, std::size_t most_bytes,
                                     Omissions& omissions);

}  // namespace gfsim
