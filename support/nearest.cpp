#include "support/nearest.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace gfsim {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i])) == std::tolower(static_cast<unsigned char>(b[j]));
  };
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, previous);
    std::swap(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i - 1, j - 1) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i - 1, j - 2) && same(i - 2, j - 1)) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string_view nearest_name(std::string_view typed, const std::vector<std::string_view>& known) {
  constexpr std::size_t longest_compared = 128;
  typed = typed.substr(0, longest_compared);
  const auto best =
      std::ranges::min_element(known, {}, [&](std::string_view name) { return edit_distance(typed, name); });
  return best == known.end() ? std::string_view() : *best;
}

}  // namespace gfsim
