#include "traces/read/operand_pattern.h"

#include <algorithm>

namespace gfsim::pto {

OperandPattern OperandPattern::of(std::string_view object) {
  const auto with_hole = [&](Hole hole, std::size_t start, const Filling& filling) {
    const std::string_view after = object.substr(start + filling.digits.size());
    const bool ends_string = !filling.digits.empty() && after.starts_with('"');
    return ends_string ? OperandPattern{object.substr(0, start), after, hole} : OperandPattern{object};
  };
  if (const std::size_t x = object.find('x'); x != object.npos && object[x - 1] == '0') {
    return with_hole(Hole::address, x + 1, leading_address(object.substr(x + 1)));
  }
  const std::size_t last_string = object.rfind('"', object.rfind('"') - 1) + 1;
  return with_hole(Hole::value, last_string, leading_value(object.substr(last_string)));
}

OperandPattern::Context OperandPattern::context() const {
  const auto quotes = std::ranges::count(before, '"');
  if (before.find('\\') != before.npos || quotes < 3 || quotes % 2 == 0) return {};
  const std::size_t open = before.rfind('"'), key_end = before.rfind('"', open - 1);
  const std::size_t key_start = before.rfind('"', key_end - 1) + 1;
  const std::size_t colon = before.find_first_not_of(' ', key_end + 1);
  if (before[colon] != ':' || before.find_first_not_of(' ', colon + 1) != open) return {};
  return {before.substr(key_start, key_end - key_start), before.substr(open + 1)};
}

}  // namespace gfsim::pto
