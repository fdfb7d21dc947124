#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace gfsim {

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);

// The known name that `typed` most resembles; the first one on a tie.
std::string_view nearest_name(std::string_view typed, const std::vector<std::string_view>& known);

}  // namespace gfsim
