// Typed access to the members of a JSON object, with messages that name the field.
#pragma once

#include <simdjson.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gfsim::pto {

using Json = simdjson::dom::element;

// What is wrong inside a value. Whoever knows the file and line turns it into an Error.
class FieldError : public std::exception {
 public:
  explicit FieldError(std::string problem, std::string path = "")
      : path_(std::move(path)), problem_(std::move(problem)) {}
  const char* what() const noexcept override { return problem_.c_str(); }
  void prepend(std::string_view step);  // a key, or an index in brackets
  std::string message() const { return path_.empty() ? problem_ : path_ + ": " + problem_; }

 private:
  std::string path_, problem_;
};

// What is wrong with a text that would not parse, as the rest of a sentence about it.
std::string describe_json_error(simdjson::error_code code);

[[noreturn]] void refuse_value(Json value, std::string_view expectation);
[[noreturn]] void refuse_name(std::string_view what, std::string_view name,
                              const std::vector<std::string_view>& known);
[[noreturn]] void refuse_repeated_key(std::string_view key);

inline std::string_view as_text(Json value) {
  std::string_view text;
  if (value.get(text) != simdjson::SUCCESS) refuse_value(value, "a string");
  return text;
}

// A whole number from 0 to `max`, also if written as 64.0 or "64".
std::uint64_t as_whole(Json value, std::uint64_t max);
inline auto whole_up_to(std::uint64_t max) {
  return [max](Json value) { return as_whole(value, max); };
}

inline std::uint32_t as_uint32(Json value) { return static_cast<std::uint32_t>(as_whole(value, UINT32_MAX)); }

// The index of a name, whatever its case. An empty one among `names` is no choice.
std::size_t as_choice(Json value, std::string_view what, std::span<const std::string_view> names);
template <class Enum>
Enum as_enum(Json value, std::string_view what, std::span<const std::string_view> names) {
  return static_cast<Enum>(as_choice(value, what, names));
}

simdjson::dom::array as_list(Json value, std::size_t max_size = SIZE_MAX);

template <class Visit>
void for_each_item(simdjson::dom::array list, Visit visit) {
  std::size_t index = 0;
  try {
    for (const Json item : list) visit(item, index), ++index;
  } catch (FieldError& error) {
    error.prepend("[" + std::to_string(index) + "]");
    throw;
  }
}

// What the user should hear about a trace, each thing once.
class Remarks {
 public:
  void add(const std::string& remark);
  // Refuses `key` if it looks like a misspelling of one of `absent`, and otherwise mentions it.
  void extra_field(std::string_view key, std::span<const std::string_view> known, unsigned absent);
  const std::vector<std::string>& all() const { return remarks_; }

 private:
  struct Judged {
    std::string key;
    const std::string_view* known;
    unsigned absent;
  };
  std::vector<std::string> remarks_;
  std::vector<Judged> harmless_;
};

// The members of an object, by their index in a list of known keys. A null member counts as absent.
class Fields {
 public:
  // With no `remarks` to mention it in, an unknown key is refused.
  Fields(Json value, std::span<const std::string_view> keys, Remarks* remarks);

  bool has(std::size_t index) const { return (present_ >> index & 1U) != 0; }

  // What `decode` makes of a member, which must be there.
  template <class Decode>
  auto get(std::size_t index, Decode decode) const {
    if (!has(index)) refuse_missing(index);
    try {
      return decode(values_[index]);
    } catch (FieldError& error) {
      error.prepend(keys_[index]);
      throw;
    }
  }

 private:
  [[noreturn]] void refuse_missing(std::size_t index) const;

  simdjson::dom::object object_;
  std::span<const std::string_view> keys_;
  std::array<Json, 16> values_;
  unsigned present_ = 0;
};

}  // namespace gfsim::pto
