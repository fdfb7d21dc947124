#include "analysis/diff/regression_limit.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "support/error.h"
#include "support/text.h"

namespace gfsim::analysis {

RegressionLimit::RegressionLimit(std::string_view text) {
  constexpr std::size_t max_digits = 16;
  text = trimmed(text);
  std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
  const std::string_view unit = trimmed(text.substr(digits.size()));
  const std::size_t point = digits.find('.');
  if (point != digits.npos) digits.erase(point, 1);
  const char* const end = digits.data() + digits.size();
  const bool number = !digits.empty() && digits.size() <= max_digits &&
                      std::from_chars(digits.data(), end, amount_).ptr == end;
  if (number && unit == "%") {
    per_ = 100;
    for (std::size_t place = point; place < digits.size(); ++place) per_ *= 10;
  } else if (number && unit.empty() && amount_ != 0) {
    throw Error(fmt::format("the regression limit '{0}' needs a unit: {0}% or {0}cycles", text));
  } else if (!number || point != digits.npos || !(unit.empty() || unit == "cycles" || unit == "cycle")) {
    throw Error(fmt::format(
        "a regression limit is a percentage such as 2% or a count such as 100cycles, not '{}'", text));
  }
}

Time RegressionLimit::most_cycles(Time before) const {
  const Area allowance = per_ == 0 ? amount_ : static_cast<Area>(before) * amount_ / per_;
  return static_cast<Time>(std::min<Area>(before + allowance, UINT64_MAX));
}

}  // namespace gfsim::analysis
