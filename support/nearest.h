#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gfsim {

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);

// The known name that `typed` is likeliest to be a slip for, the first on a tie. Empty if none is near.
std::string_view nearest_name(std::string_view typed, const std::vector<std::string_view>& known);

// How a message about an unknown name goes on: "; did you mean 'width'?". If none is near, it lists the
// known names, or is empty if they are many.
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known);

}  // namespace gfsim
