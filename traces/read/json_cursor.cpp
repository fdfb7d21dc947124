#include "traces/read/json_cursor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "support/error.h"
#include "support/parse.h"
#include "traces/record.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t refill_bytes = std::size_t{1} << 17;  // stays in the processor's second-level cache
constexpr std::size_t no_end = std::string_view::npos;

// The closing quote of the string that opens at `at`, or the line break that shows it to be invalid.
std::size_t end_of_json_string(std::string_view text, std::size_t at) {
  for (++at; at < text.size(); ++at) {
    if (text[at] == '"' || text[at] == '\n') return at;
    if (text[at] == '\\') ++at;
  }
  return no_end;
}

// Where the way that `text` opens, up to the end of its first key, comes again.
std::size_t find_same_opening(std::string_view text) { return text.find(text.substr(0, text.find(':')), 1); }

}  // namespace

std::size_t json_value_length(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[') && !text.starts_with('"')) {
    return text.find_first_of(",]} \t\r\n");
  }
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = end_of_json_string(text, at);
      if (at == no_end) break;
      if (text[at] == '\n') return at;
    } else if (text[at] == '{' || text[at] == '[') {
      ++depth;
    } else if (text[at] == '}' || text[at] == ']') {
      --depth;
    }
    if (depth == 0) return at + 1;
  }
  return no_end;
}

std::uint32_t count_newlines(std::string_view text) {
  std::uint32_t count = 0;
  for (auto at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1)) ++count;
  return count;
}

std::string with_long_integers_as_reals(std::string_view text) {
  std::string respelt;
  while (!text.empty()) {
    const std::size_t length =
        text[0] == '"' ? json_value_length(text) : text.find_first_not_of("+-.0123456789eE");
    const std::string_view token = text.substr(0, std::max<std::size_t>(length, 1));
    std::int64_t small = 0;
    std::uint64_t large = 0;
    respelt += token;
    if (token.find_first_not_of("-0123456789") == no_end && !parse_number(token, small) &&
        !parse_number(token, large))
      respelt += "e0";
    text.remove_prefix(token.size());
  }
  return respelt;
}

JsonCursor::JsonCursor(InputFile file)
    : file_(std::move(file)),
      buffer_(std::make_unique_for_overwrite<char[]>(max_record_bytes + refill_bytes + padding)),
      next_(buffer_.get()),
      end_(next_) {}

bool JsonCursor::refill() {
  if (ended_) return false;
  const std::size_t kept = buffered().size();
  std::memmove(buffer_.get(), next_, kept);
  const std::size_t count = file_.read(buffer_.get() + kept, refill_bytes);
  next_ = buffer_.get();
  end_ = next_ + kept + count;
  ended_ = count < refill_bytes;
  return count > 0;
}

void JsonCursor::expect(char token, std::string_view expectation) {
  if (!accept(token)) fail_expecting(expectation);
}

std::string_view JsonCursor::likely_record() {
  std::string_view text = ahead().substr(0, longest_guess);
  text = text.substr(0, record_per_line_ ? text.find('\n') : find_same_opening(text));
  return text.substr(0, text.rfind('}') + 1);
}

std::string_view JsonCursor::value() {
  if (!skip_space()) fail_expecting("a value");
  std::size_t length = json_value_length(buffered());
  while (length == no_end && buffered().size() <= max_record_bytes) {
    if (!refill()) fail("the file ends before what starts here does, so it is cut: " + excerpt(buffered()));
    length = json_value_length(buffered());
  }
  if (length > max_record_bytes) {
    fail(fmt::format("what starts here is never closed, or is longer than the limit of {} bytes: {}",
                     max_record_bytes, excerpt(buffered())));
  }
  const std::size_t after = buffered().find_first_not_of(", \t\r", length);
  record_per_line_ = buffered().substr(0, after + 1).find('\n') == after;
  return buffered().substr(0, length);
}

void JsonCursor::fail(const std::string& message) {
  file_.look_for_damage();
  throw Error(file_.name(), line_, message);
}

void JsonCursor::fail_expecting(std::string_view expectation) {
  if (!skip_space()) fail(fmt::format("the file ends where {} should come, so it is cut", expectation));
  fail(fmt::format("expected {}, not {}", expectation, excerpt(buffered())));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  text = text.substr(0, text.find_first_of("\r\n"));
  std::string shown = "'";
  for (const unsigned char c : text.substr(0, longest)) {
    shown += c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02x}", c);
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace gfsim::pto
