// Has simdjson say where in the text of a valid record its gaps are.
#pragma once

#include <simdjson.h>

#include <optional>
#include <string_view>
#include <vector>

#include "traces/read/gap.h"

namespace gfsim::pto {

// A member that is a gap or leads to some. A list of operands or of dependencies has a gap for each item.
struct GapPlace {
  std::string_view key;
  Gap gap = Gap::none;
  std::vector<GapPlace> inside;
};

// The lists of tiles and scalars, which both formats spell alike, and `others`.
std::vector<GapPlace> operand_lists_and(std::vector<GapPlace> others);

struct FoundGap {
  Gap gap;
  std::string_view text;
  std::vector<FoundGap> inside;  // an operand's own
};

class GapFinder {
 public:
  explicit GapFinder(std::vector<GapPlace> places) : places_(std::move(places)) {}

  // In the order of the text, which must be padded. A value in an unusual form, such as 1e3, is no gap.
  // None if that is so of a dependency, whose meaning changes from record to record.
  std::optional<std::vector<FoundGap>> find(std::string_view record);

 private:
  void search_object(simdjson::ondemand::object object, const std::vector<GapPlace>& places,
                     std::vector<FoundGap>& found);
  void search_value(simdjson::ondemand::value value, const GapPlace& place, std::vector<FoundGap>& found);

  std::vector<GapPlace> places_;
  simdjson::ondemand::parser parser_;
  std::string_view record_;
  bool has_odd_dependency_ = false;
};

}  // namespace gfsim::pto
