#include "traces/read/json_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/nearest.h"
#include "support/text.h"
#include "traces/read/json_cursor.h"
#include "traces/record.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t max_remarks = 32;

// Other words, such as `lane` and `link`, are one letter from a short key such as `line`.
bool resembles_key(std::string_view typed, std::string_view known) {
  if (known.size() <= 4) return equal_ignoring_case(typed, known);

  if (typed.size() > known.size() + 2) return false;
  if (typed.size() >= 3 && edit_distance(typed, known.substr(0, typed.size())) == 0) return true;
  return edit_distance(typed, known) <= (known.size() > 5 ? 2 : 1);
}

// The index of `key`, or the number of keys. Members mostly come in order, so the search starts at `likely`.
std::size_t index_of_key(std::span<const std::string_view> keys, std::string_view key, std::size_t likely) {
  for (std::size_t index = likely; index < keys.size(); ++index) {
    if (keys[index] == key) return index;
  }
  return static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
}

}  // namespace

void FieldError::prepend(std::string_view step) {
  path_ = fmt::format("{}{}{}", step, path_.empty() || path_.starts_with('[') ? "" : ".", path_);
}

std::string describe_json_error(simdjson::error_code code) {
  switch (code) {
    case simdjson::DEPTH_ERROR:
      return fmt::format("is nested deeper than the limit of {} levels", max_nesting);
    case simdjson::UTF8_ERROR:
      return "is not UTF-8 text";
    case simdjson::NUMBER_ERROR:
      return "is not valid JSON, or has a number that overflows";
    case simdjson::UNCLOSED_STRING:
    case simdjson::UNESCAPED_CHARS:
      return "is cut, or has a string that is not closed or holds a control character";
    default:
      return fmt::format("is not valid JSON ({})", simdjson::error_message(code));
  }
}

void refuse_value(Json value, std::string_view expectation) {
  throw FieldError(fmt::format("expected {}, not {}", expectation, excerpt(simdjson::minify(value))));
}

void refuse_name(std::string_view what, std::string_view name, const std::vector<std::string_view>& known) {
  throw FieldError(fmt::format("unknown {} {}{}", what, excerpt(name), suggestion(name, known)));
}

void refuse_repeated_key(std::string_view key) {
  throw FieldError("the key " + excerpt(key) + " is repeated");
}

std::uint64_t as_whole(Json value, std::uint64_t max) {
  std::uint64_t whole = 0;
  bool is_whole = value.get(whole) == simdjson::SUCCESS;
  if (!is_whole && value.is_double()) {
    const double real = value.get_double().value_unsafe();
    is_whole = real >= 0 && real < 0x1p53 && real == std::floor(real);
    if (is_whole) whole = static_cast<std::uint64_t>(real);
  } else if (!is_whole && value.is_string()) {
    const std::string_view digits = as_text(value);
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), whole);
    is_whole = failure == std::errc() && end == digits.data() + digits.size();
  }
  if (!is_whole || whole > max) refuse_value(value, fmt::format("a whole number from 0 to {}", max));
  return whole;
}

std::size_t as_choice(Json value, std::string_view what, std::span<const std::string_view> names) {
  const std::string_view typed = as_text(value);
  const auto choices = names.subspan(names.front().empty() ? 1 : 0);
  const auto found =
      std::ranges::find_if(choices, [&](auto name) { return equal_ignoring_case(name, typed); });
  if (found == choices.end()) refuse_name(what, typed, {choices.begin(), choices.end()});
  return static_cast<std::size_t>(&*found - names.data());
}

simdjson::dom::array as_list(Json value, std::size_t max_size) {
  simdjson::dom::array list;
  if (value.get(list) != simdjson::SUCCESS) refuse_value(value, "a list");
  if (list.size() > max_size) {
    throw FieldError(fmt::format("has {} items, and the limit is {}", list.size(), max_size));
  }
  return list;
}

void Remarks::add(const std::string& remark) {
  if (remarks_.size() > max_remarks || std::ranges::count(remarks_, remark) > 0) return;
  remarks_.push_back(remarks_.size() < max_remarks ? remark : "more is ignored than is mentioned here");
}

[[gnu::noinline]] void Remarks::extra_field(std::string_view key, std::span<const std::string_view> known,
                                            unsigned absent) {
  for (const Judged& judged : harmless_) {
    if (judged.key == key && judged.known == known.data() && judged.absent == absent) return;
  }
  for (std::size_t index = 0; index < known.size(); ++index) {
    if ((absent >> index & 1U) != 0 && resembles_key(key, known[index]))
      refuse_name("key", key, {known[index]});
  }
  if (harmless_.size() < 2 * max_remarks) harmless_.push_back({std::string(key), known.data(), absent});
  add(fmt::format("the extra field {} is ignored", excerpt(key)));
}

[[gnu::flatten]] Fields::Fields(Json value, std::span<const std::string_view> keys, Remarks* remarks)
    : keys_(keys) {
  if (value.get(object_) != simdjson::SUCCESS) refuse_value(value, "an object");
  unsigned seen = 0;
  bool has_extra = false;
  std::size_t likely = 0;
  for (const auto [key, member] : object_) {
    const std::size_t index = index_of_key(keys, key, likely);
    if (index == keys.size()) {
      if (remarks == nullptr) refuse_name("key", key, {keys.begin(), keys.end()});
      has_extra = true;
      continue;
    }
    if ((seen >> index & 1U) != 0) refuse_repeated_key(key);
    seen |= 1U << index;
    if (!member.is_null()) present_ |= 1U << index;
    values_.at(index) = member;
    likely = index + 1;
  }
  if (!has_extra) return;
  for (const auto [key, member] : object_) {
    if (index_of_key(keys, key, 0) == keys.size()) remarks->extra_field(key, keys, ~seen);
  }
}

void Fields::refuse_missing(std::size_t index) const {
  std::vector<std::string_view> unknown;
  for (const auto [key, member] : object_) {
    if (index_of_key(keys_, key, 0) == keys_.size()) unknown.push_back(key);
  }
  std::string problem = fmt::format("'{}' is missing", keys_[index]);
  if (!unknown.empty()) {
    const std::string_view slip = nearest_name(keys_[index], unknown);
    problem += ", and " + excerpt(slip.empty() ? unknown.front() : slip) + " is no known key";
  }
  throw FieldError(problem);
}

}  // namespace gfsim::pto
