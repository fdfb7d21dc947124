// Has simdjson say where in the text of a valid record its gaps are.
#pragma once

#include <simdjson.h>

#include <optional>
#include <string_view>
#include <vector>

#include "traces/read/shapes/gap.h"
#include "traces/reader.h"

namespace gfsim::pto {

struct FoundGap : GapText {
  // In a list of objects, each of them as a gap of no kind. In such an object, its own gaps.
  std::vector<FoundGap> inside;
};

class GapFinder {
 public:
  struct Place;

  GapFinder(Format format, bool canonical);

  // In the order of the text, which must be padded. None if a value has an unusual form, such as 1e3.
  std::optional<std::vector<FoundGap>> find(std::string_view record);

 private:
  using Value = simdjson::ondemand::value;

  void search_object(simdjson::ondemand::object object, const Place& parent, std::vector<FoundGap>& found);
  void search_member(Value value, const Place& place, std::vector<FoundGap>& found);
  void search_extra_field(Value value, std::vector<FoundGap>& found);
  std::string_view text_of(Value& value) const;

  const Place& record_place_;
  bool canonical_;
  simdjson::ondemand::parser parser_;
  std::string_view record_;
  bool is_unusual_ = false;
};

}  // namespace gfsim::pto
