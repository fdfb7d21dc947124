#pragma once

#include "sim/config.h"

namespace gfsim::ascend {

// Prices for each repeat are in hundredths of a cycle.
inline constexpr Word price_scale = 100;

std::vector<KeySpec> vector_price_keys();
// Hands the table, with what the config overrides, to the feed, and names the opcodes whose price is a guess.
void describe_vector_prices(Description& description, const Config& config);

}  // namespace gfsim::ascend
