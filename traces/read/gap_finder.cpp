#include "traces/read/gap_finder.h"

#include <algorithm>

#include "traces/read/json_cursor.h"

namespace gfsim::pto {
namespace {

// Whether `token`, a number or string and the space after it, can be taken as `gap`.
bool fills_gap(std::string_view token, Gap gap, Filling& filling) {
  const bool taken =
      gap == Gap::address
          ? take_prefix(token, "\"0x") && take_address(token, filling) && take_prefix(token, "\"")
      : gap == Gap::word ? take_prefix(token, "\"") && take_word(token, filling) && take_prefix(token, "\"")
                         : take_number(token, gap, filling);
  return taken && token.find_first_not_of(json_spaces) == token.npos;
}

}  // namespace

std::vector<GapPlace> operand_lists_and(std::vector<GapPlace> others) {
  others.push_back({"input_tiles", Gap::input, {{"address", Gap::address}}});
  others.push_back({"output_tiles", Gap::output, {{"address", Gap::address}}});
  others.push_back({"scalar_inputs", Gap::scalar, {{"value", Gap::word}}});
  return others;
}

std::optional<std::vector<FoundGap>> GapFinder::find(std::string_view record) {
  record_ = record;
  has_odd_dependency_ = false;
  simdjson::ondemand::document document =
      parser_.iterate(record.data(), record.size(), record.size() + JsonCursor::padding);
  std::vector<FoundGap> found;
  search_object(document.get_object(), places_, found);
  if (has_odd_dependency_) return std::nullopt;
  return found;
}

void GapFinder::search_object(simdjson::ondemand::object object, const std::vector<GapPlace>& places,
                              std::vector<FoundGap>& found) {
  for (simdjson::ondemand::field member : object) {
    const auto place = std::ranges::find(places, member.unescaped_key().value(), &GapPlace::key);
    if (place == places.end()) continue;
    simdjson::ondemand::value& value = member.value();
    if ((is_operand(place->gap) || place->gap == Gap::dependency) &&
        value.raw_json_token().starts_with('[')) {
      for (const simdjson::ondemand::value item : value.get_array()) search_value(item, *place, found);
    } else {
      search_value(value, *place, found);
    }
  }
}

void GapFinder::search_value(simdjson::ondemand::value value, const GapPlace& place,
                             std::vector<FoundGap>& found) {
  const std::string_view token = value.raw_json_token();
  if (!place.inside.empty()) {
    if (!token.starts_with('{')) return;
    if (place.gap == Gap::none) return search_object(value.get_object(), place.inside, found);
    const std::string_view rest(token.begin(), record_.end());
    found.push_back({place.gap, rest.substr(0, json_value_length(rest))});
    search_object(value.get_object(), place.inside, found.back().inside);
  } else if (Filling filling; fills_gap(token, place.gap, filling)) {
    // An extra field, such as `cycles`, may be repeated.
    if (is_label(place.gap) && std::ranges::count(found, place.gap, &FoundGap::gap) > 0) return;
    found.push_back({place.gap, filling.text});
  } else {
    has_odd_dependency_ |= place.gap == Gap::dependency || place.gap == Gap::result;
  }
}

}  // namespace gfsim::pto
