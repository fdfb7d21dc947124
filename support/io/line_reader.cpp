#include "support/io/line_reader.h"

#include <algorithm>

#include "support/error.h"

namespace gfsim {

bool LineReader::read_more() {
  constexpr std::size_t chunk = 1 << 16;
  buffer_.erase(0, begin_);
  begin_ = 0;
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + chunk);
  buffer_.resize(kept + file_.read(buffer_.data() + kept, chunk));
  return buffer_.size() > kept;
}

std::optional<std::string_view> LineReader::next() {
  const auto at_end = [this] { return begin_ == buffer_.size() && !read_more(); };
  if (!at_end() && after_carriage_return_ && buffer_[begin_] == '\n') ++begin_;
  if (at_end()) return std::nullopt;
  ++line_;
  std::size_t length = 0;
  do {
    const std::string_view rest = std::string_view(buffer_).substr(begin_ + length);
    length += std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }) - rest.begin();
    if (length > max_line_bytes) fail("the line is longer than 1 MiB");
    lacks_line_end_ = begin_ + length == buffer_.size();
  } while (lacks_line_end_ && read_more());
  const std::string_view line = std::string_view(buffer_).substr(begin_, length);
  after_carriage_return_ = buffer_[begin_ + length] == '\r';
  begin_ += length + (lacks_line_end_ ? 0 : 1);
  return line;
}

void LineReader::fail(const std::string& message) const { throw Error(name(), line_, message); }

}  // namespace gfsim
