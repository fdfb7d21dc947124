#include "traces/assembly/text/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace gfsim::pto::assembly {
namespace {

std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string start = printable(std::string(text.substr(0, longest)));
  std::ranges::replace_if(start, [](unsigned char c) { return c > 0x7f; }, '?');
  return text.size() > longest ? start + "..." : start;
}

}  // namespace

Source::Source(std::string text, std::string name) : text_(std::move(text)), name_(std::move(name)) {
  if (text_.find('\n') == text_.npos) std::ranges::replace(text_, '\r', '\n');
  for (std::size_t end = text_.find('\n'); end != text_.npos; end = text_.find('\n', end + 1))
    line_starts_.push_back(static_cast<std::uint32_t>(end + 1));
}

std::uint32_t Source::line_of(const char* place) const {
  const auto offset = static_cast<std::uint32_t>(place - text_.data());
  return static_cast<std::uint32_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

std::string Source::message(const char* place, std::string_view operation, std::string_view text) const {
  const std::uint32_t line = line_of(place);
  return fmt::format("{}:{}:{}: {}{}{}", name_, line, place - text_.data() - line_starts_[line - 1] + 1,
                     shortened(operation), operation.empty() ? "" : ": ", text);
}

void Source::fail(const char* place, std::string_view operation, std::string_view text) const {
  throw Error(message(place, operation, text));
}

std::string in_quotes(std::string_view text) { return "'" + shortened(text) + "'"; }

}  // namespace gfsim::pto::assembly
