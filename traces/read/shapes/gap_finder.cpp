#include "traces/read/shapes/gap_finder.h"

#include <algorithm>

#include "traces/read/json_cursor.h"
#include "traces/read/record_keys.h"

namespace gfsim::pto {

// A member that is a gap or leads to some. Any other known member is part of the shape.
struct GapFinder::Place {
  std::string_view key;
  Gap gap = Gap::none;
  std::vector<Place> inside;
  std::span<const std::string_view> known_keys;  // if given, the other members are extra fields
};

namespace {

using GapPlace = GapFinder::Place;

std::vector<GapPlace> operation_places_and(std::vector<GapPlace> places) {
  const std::vector<GapPlace> tile = {{"address", Gap::address},  {"tile_type", Gap::tile_type},
                                      {"shape", Gap::shape},      {"layout", Gap::layout},
                                      {"dtype", Gap::dtype},      {"strides", Gap::strides},
                                      {"physical", Gap::physical}};
  places.insert(places.end(), {{"block_idx", Gap::block},
                               {"line", Gap::line},
                               {"input_tiles", Gap::inputs, tile, tile_keys},
                               {"output_tiles", Gap::outputs, tile, tile_keys},
                               {"scratch", Gap::scratch, tile, tile_keys},
                               {"scalar_inputs", Gap::scalars, {{"value", Gap::word}}, scalar_keys},
                               {"fifo", Gap::none, {{"index", Gap::fifo_index}}}});
  return places;
}

const GapPlace& place_of_record(Format format) {
  static const GapPlace sequence{"sequence_id", Gap::sequence}, opcode{"opcode", Gap::opcode},
      source{"source", Gap::none, {{"line", Gap::source_line}, {"column", Gap::source_column}}};
  static const GapPlace line{.inside = operation_places_and({sequence, opcode, source}),
                             .known_keys = line_keys};
  if (format != Format::canonical) return line;
  static const GapPlace document{
      .inside = {sequence,
                 opcode,
                 source,
                 {"attributes",
                  Gap::none,
                  {{"davincioo", Gap::none, operation_places_and({}), davincioo_keys}},
                  attribute_keys},
                 {"dependencies", Gap::dependencies},
                 {"issue_time", Gap::issue_time},
                 {"operands",
                  Gap::operands,
                  {{"id", Gap::word}, {"value", Gap::word}, {"sequence_id", Gap::result}}}}};
  return document;
}

// The part of `token`, a number or string, that can be taken as `gap`.
std::optional<GapText> usual_value(std::string_view token, Gap gap, bool canonical) {
  if (!token.starts_with('"') && gap == Gap::address) gap = Gap::decimal_address;
  if (!token.starts_with('"') && gap == Gap::word) gap = Gap::decimal_value;
  if (is_in_quotes(gap) && !take_prefix(token, gap == Gap::address ? "\"0x" : "\"")) return std::nullopt;
  std::string_view rest = token;
  std::uint64_t number = 0;
  DecodedRecord labelled;
  const bool taken = is_label(gap)         ? take_label(rest, gap, canonical, labelled)
                     : gap == Gap::address ? take_address(rest, number)
                     : is_in_quotes(gap)   ? take_word(rest)
                                           : take_number(rest, number);
  if (!taken || rest != (is_in_quotes(gap) ? "\"" : "")) return std::nullopt;
  return GapText{gap, text_before(token, rest)};
}

}  // namespace

GapFinder::GapFinder(Format format, bool canonical)
    : record_place_(place_of_record(format)), canonical_(canonical) {}

std::optional<std::vector<FoundGap>> GapFinder::find(std::string_view record) {
  record_ = record;
  is_unusual_ = false;
  simdjson::ondemand::document document =
      parser_.iterate(record.data(), record.size(), record.size() + JsonCursor::padding);
  std::vector<FoundGap> found;
  search_object(document.get_object(), record_place_, found);
  if (is_unusual_) return std::nullopt;
  return found;
}

void GapFinder::search_object(simdjson::ondemand::object object, const Place& parent,
                              std::vector<FoundGap>& found) {
  for (simdjson::ondemand::field member : object) {
    const std::string_view key = member.unescaped_key().value();
    if (const auto place = std::ranges::find(parent.inside, key, &Place::key); place != parent.inside.end()) {
      search_member(member.value(), *place, found);
    } else if (!parent.known_keys.empty() && std::ranges::count(parent.known_keys, key) == 0) {
      search_extra_field(member.value(), found);
    }
  }
}

void GapFinder::search_member(Value value, const Place& place, std::vector<FoundGap>& found) {
  const std::string_view text = text_of(value);
  if (text == "null") return;
  if (place.gap == Gap::none)
    return text.starts_with('{') ? search_object(value.get_object(), place, found)
                                 : search_extra_field(value, found);
  if (!is_list(place.gap)) {
    const auto usual = usual_value(text, place.gap, canonical_);
    if (usual) found.push_back({*usual});
    is_unusual_ |= !usual;
    return;
  }
  found.push_back({{place.gap, text}});
  if (!is_list_of_objects(place.gap)) return;
  for (Value item : value.get_array()) {
    std::vector<FoundGap>& items = found.back().inside;
    items.push_back({{Gap::none, text_of(item)}});
    search_object(item.get_object(), place, items.back().inside);
  }
}

void GapFinder::search_extra_field(Value value, std::vector<FoundGap>& found) {
  if (value.raw_json_token().starts_with('{')) {
    for (simdjson::ondemand::field member : value.get_object()) search_extra_field(member.value(), found);
  } else if (value.raw_json_token().starts_with('[')) {
    for (const Value item : value.get_array()) search_extra_field(item, found);
  } else if (const auto usual = usual_value(text_of(value), Gap::ignored, canonical_)) {
    found.push_back({*usual});
  }
}

std::string_view GapFinder::text_of(Value& value) const {
  const std::string_view rest(value.raw_json_token().begin(), record_.end());
  return rest.substr(0, json_value_length(rest));
}

}  // namespace gfsim::pto
