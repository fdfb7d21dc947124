#include "sweep/axis.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <unordered_set>

#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"

namespace gfsim::sweep {
namespace {

// As in a config, so 4_096 and 0x1000 work.
std::uint64_t toml_whole_number(std::string_view text) {
  try {
    const toml::table parsed = toml::parse("value = " + std::string(text));
    const auto number = parsed["value"].value_exact<std::int64_t>();
    if (parsed.size() == 1 && number && *number >= 0) return static_cast<std::uint64_t>(*number);
  } catch (const toml::parse_error&) {  // NOLINT(bugprone-empty-catch): the syntax says more than the parser
  }
  throw Error(
      fmt::format("'{}' is not a whole number; write a list or ranges, as in 32,64,128 or 1..4 or 16..256:16 "
                  "or 16..256:x2",
                  printable(std::string(trimmed(text)))));
}

std::string_view without_brackets(std::string_view list) {
  return list.starts_with('[') && list.ends_with(']') ? list.substr(1, list.size() - 2) : list;
}

}  // namespace

Axis::Axis(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw Error(fmt::format("'{}' is not key=values, as in rob.entries=32,64,128", assignment));
  }
  spec_ = &davinci::find_key(trimmed(assignment.substr(0, equals)));
  text_ = spec_->name;
  std::vector<std::string_view> items =
      fields_of(without_brackets(trimmed(assignment.substr(equals + 1))), ',');
  if (items.size() > 1 && trimmed(items.back()).empty()) items.pop_back();
  for (const std::string_view& item : items) {
    text_ += &item == items.data() ? '=' : ',';
    add_item(trimmed(item), items.size() == 1);
  }
  std::unordered_set<std::uint64_t> seen;
  std::erase_if(listed_, [&](std::uint64_t value) { return !seen.insert(value).second; });
}

void Axis::add_item(std::string_view item, bool alone) {
  if (spec_->type != davinci::KeySpec::Type::number) {
    listed_.push_back(davinci::Config().with(fmt::format("{}={}", spec_->name, item))[spec_->key]);
    text_ += spec_->text(listed_.back());
    return;
  }
  try {
    const std::size_t gap = std::min(item.find(".."), item.find(':'));
    const std::uint64_t first = toml_whole_number(item.substr(0, gap));
    text_ += std::to_string(first);
    if (gap == std::string_view::npos) return listed_.push_back(first);
    const std::string_view rest = item.substr(gap + (item[gap] == ':' ? 1 : 2));
    const std::size_t colon = rest.find(':');
    add_range(first, toml_whole_number(rest.substr(0, colon)),
              colon == std::string_view::npos ? "1" : trimmed(rest.substr(colon + 1)), alone);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", spec_->name, error.what()));
  }
}

void Axis::add_range(std::uint64_t first, std::uint64_t last, std::string_view step_text, bool alone) {
  const bool multiplies = step_text.starts_with('x') || step_text.starts_with('*');
  const std::uint64_t step = toml_whole_number(step_text.substr(multiplies ? 1 : 0));
  if (last < first) throw Error(fmt::format("the range {}..{} runs backwards", first, last));
  if (step < (multiplies ? 2 : 1) || (multiplies && first == 0)) {
    throw Error(fmt::format("steps of {} from {} go nowhere", step_text, first));
  }
  if (!multiplies && step > std::max<std::uint64_t>(last, 1)) {
    throw Error(fmt::format("the step {} passes the end {}; write FIRST..LAST:STEP", step, last));
  }
  text_ += fmt::format("..{}:{}{}", last, multiplies ? "x" : "", step);
  if (multiplies) {
    for (listed_.push_back(first); listed_.back() <= last / step;) listed_.push_back(listed_.back() * step);
    return;
  }
  range_ = {first, step, (last - first) / step + 1};
  if (alone) return;
  if (listed_.size() + range_.count > max_listed_values) {
    throw Error(fmt::format("a list has at most {} values; a range on its own has no limit",
                            with_commas(max_listed_values)));
  }
  for (std::uint64_t i = 0; i < range_.count; ++i) listed_.push_back(first + i * step);
}

}  // namespace gfsim::sweep
