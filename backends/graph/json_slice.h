// JSON values cut out of a file one at a time, so that each fault has a line.
#pragma once

#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "traces/read/json_cursor.h"
#include "traces/read/json_fields.h"
#include "traces/record.h"

namespace gfsim {

struct JsonSlice {
  std::string text;
  std::uint64_t line = 0;
};

class JsonSlicer : public pto::JsonCursor {
 public:
  explicit JsonSlicer(InputFile file) : JsonCursor(std::move(file)) {
    if (parser_.allocate(0, pto::max_nesting + 1) != simdjson::SUCCESS) throw std::bad_alloc();
  }

  JsonSlice take() {
    JsonSlice slice{std::string(value()), line()};
    advance(slice.text, static_cast<std::uint64_t>(std::ranges::count(slice.text, '\n')));
    return slice;
  }

  // What `read` makes of a slice. A FieldError becomes an Error at its line, under `path`.
  template <class Read>
  auto decode(const JsonSlice& slice, std::string_view path, Read read) {
    try {
      pto::Json json;
      if (const auto code = parser_.parse(slice.text).get(json); code != simdjson::SUCCESS) {
        throw pto::FieldError("what starts here " + pto::describe_json_error(code) + ": " +
                              pto::excerpt(slice.text));
      }
      return read(json);
    } catch (pto::FieldError& error) {
      if (!path.empty()) error.prepend(path);
      throw Error(file().name(), slice.line, printable(error.message()));
    }
  }

 private:
  simdjson::dom::parser parser_;
};

// A name, short enough to look for the nearest one.
inline std::string as_short_name(std::string_view text) {
  if (text.size() > 256) throw pto::FieldError("the name " + pto::excerpt(text) + " is too long");
  return std::string(text);
}

// Calls visit(name, value) for each member of an object whose keys are names.
template <class Visit>
void for_each_member(pto::Json json, Visit visit) {
  simdjson::dom::object object;
  if (json.get(object) != simdjson::SUCCESS) pto::refuse_value(json, "an object");
  std::vector<std::string_view> keys;
  for (const auto member : object) keys.push_back(member.key);
  std::ranges::sort(keys);
  if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end())
    pto::refuse_repeated_key(*twice);
  for (const auto member : object) {
    const std::string name = as_short_name(member.key);
    try {
      visit(name, member.value);
    } catch (pto::FieldError& error) {
      error.prepend(name);
      throw;
    }
  }
}

}  // namespace gfsim
