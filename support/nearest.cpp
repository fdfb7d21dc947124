#include "support/nearest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "support/text.h"

namespace gfsim {
namespace {

// A slip changes up to a third of a name, cuts it short, or puts it in the wrong table.
bool is_slip_for(std::string_view typed, std::string_view name) {
  // A table that both share, as in rob.size and rob.entries, does not make them alike.
  for (std::size_t dot = typed.find('.'); dot != typed.npos && name.starts_with(typed.substr(0, dot + 1));
       dot = typed.find('.')) {
    typed.remove_prefix(dot + 1);
    name.remove_prefix(dot + 1);
  }
  const auto leaf = [](std::string_view dotted) { return dotted.substr(dotted.rfind('.') + 1); };
  std::size_t shared = std::min(typed.size(), name.size());
  if (shared >= 5 && leaf(typed) == typed) --shared;  // a word's ending may change, as in entry and entries
  if (shared >= 3 && equal_ignoring_case(typed.substr(0, shared), name.substr(0, shared))) return true;
  if (leaf(typed) == leaf(name)) return true;
  const auto alike = [](std::string_view a, std::string_view b) {
    return edit_distance(a, b) <= (std::max(a.size(), b.size()) + 1) / 3;
  };
  return alike(typed, name) &&
         (alike(leaf(typed), leaf(name)) || leaf(typed).substr(0, 4) == leaf(name).substr(0, 4));
}

}  // namespace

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
  std::string_view best;
  for (const std::string_view name : known) {
    if (is_slip_for(typed, name) && (best.empty() || edit_distance(typed, name) < edit_distance(typed, best)))
      best = name;
  }
  return best;
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known) {
  constexpr std::size_t most_listed = 12;
  if (const std::string_view name = nearest_name(typed, known); !name.empty())
    return fmt::format("; did you mean '{}'?", name);
  if (known.empty() || known.size() > most_listed) return "";
  return fmt::format("; the choices are {}", fmt::join(known, ", "));
}

}  // namespace gfsim
