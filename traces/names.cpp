#include "traces/names.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace gfsim::pto {
namespace {

std::vector<std::string_view> layout_items(std::string_view layout) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0; start < layout.size();) {
    items.push_back(layout.substr(start, layout.find(',', start) - start));
    start += items.back().size() + 1;
  }
  return items;
}

}  // namespace

std::string usual_layout_spelling(std::string_view layout) {
  const bool is_list = layout.find('=') != std::string_view::npos;
  std::string usual;
  for (const unsigned char c : layout) {
    if (c != ' ') usual += static_cast<char>(is_list ? std::tolower(c) : std::toupper(c));
  }
  return usual;
}

LayoutTraits layout_traits(std::string_view layout) {
  const auto items = layout_items(layout);
  return {.absent = layout.empty(),
          .nd_or_dn = layout == "ND" || layout == "DN",
          .nz = layout == "NZ",
          .fractal_1024 = std::ranges::count(items, "fractal_size=1024") > 0,
          .inner_row_major = std::ranges::count(items, "inner=row_major") > 0};
}

bool is_known_layout(std::string_view layout) {
  static constexpr auto known = std::to_array<std::string_view>({"ND",
                                                                 "DN",
                                                                 "NZ",
                                                                 "SCALE",
                                                                 "MX_A_ND",
                                                                 "MX_A_DN",
                                                                 "MX_A_ZZ",
                                                                 "MX_B_ND",
                                                                 "MX_B_DN",
                                                                 "MX_B_NN",
                                                                 "NCHW",
                                                                 "NHWC",
                                                                 "NCDHW",
                                                                 "NC1HWC0",
                                                                 "NDC1HWC0",
                                                                 "FRACTAL_Z",
                                                                 "FRACTAL_Z_3D",
                                                                 "outer=row_major",
                                                                 "outer=col_major",
                                                                 "inner=row_major",
                                                                 "inner=col_major"});
  return std::ranges::all_of(layout_items(layout), [](std::string_view item) {
    return std::ranges::count(known, item) > 0 || item.starts_with("fractal_size=") ||
           item.starts_with("compact=");
  });
}

}  // namespace gfsim::pto
