#include "sweep/points/axis.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cmath>
#include <unordered_set>

#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"

namespace gfsim::sweep {
namespace {

constexpr std::string_view argument_prefix = "arg.";

// As in a config, so 4_096 and 0x1000 work. With two decimals, 1.25 gives 125.
Word toml_number(std::string_view text, unsigned decimals) {
  try {
    const toml::table parsed = toml::parse("value = " + std::string(text));
    const auto whole = parsed["value"].value_exact<std::int64_t>();
    if (parsed.size() == 1 && decimals == 0 && whole && *whole >= 0) return static_cast<Word>(*whole);
    const double scaled = parsed["value"].value_or(-1.0) * std::pow(10.0, decimals);
    if (parsed.size() == 1 && decimals > 0 && scaled >= 0 && scaled < 1e15 &&
        std::abs(scaled - std::round(scaled)) < 1e-6) {
      return static_cast<Word>(std::llround(scaled));
    }
  } catch (const toml::parse_error&) {  // NOLINT(bugprone-empty-catch): the syntax says more than the parser
  }
  throw Error(fmt::format(
      "'{}' is not a {}; write a list or ranges, as in 32,64,128 or 1..4 or 16..256:16 or 16..256:x2",
      printable(std::string(trimmed(text))),
      decimals == 0 ? "whole number" : fmt::format("number with up to {} decimals", decimals)));
}

std::vector<std::string_view> items_of(std::string_view list) {
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  std::vector<std::string_view> items = fields_of(list, ',');
  for (std::string_view& item : items) item = trimmed(item);
  if (items.size() > 1 && items.back().empty()) items.pop_back();
  return items;
}

// An argument may also be negative, a fraction or a truth value. Such a list is passed on word by word.
KeySpec argument_spec(const std::vector<std::string_view>& items) {
  const auto is_word = [](std::string_view item) {
    return !item.empty() && item.find("..") == item.npos &&
           item.find_first_not_of("0123456789_:x") != item.npos;
  };
  return std::ranges::any_of(items, is_word) ? KeySpec::text("", "", "")
                                             : KeySpec::number("", 0, 0, never, "");
}

}  // namespace

Axis::Axis(std::string_view assignment, const Config& config) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw Error(
        fmt::format("'{}' is not key=values, as in KEY=32,64,128", printable(std::string(assignment))));
  }
  const std::string_view name = trimmed(assignment.substr(0, equals));
  const std::vector<std::string_view> items = items_of(trimmed(assignment.substr(equals + 1)));
  is_argument_ = (name.starts_with(argument_prefix) || name == "blocks") && config.find(name) == nullptr;
  spec_ = is_argument_ ? argument_spec(items) : config.spec_of(name);
  text_ = spec_.name = name;
  takes_any_word_ = spec_.type == KeySpec::Type::text;
  if (takes_any_word_) spec_.type = KeySpec::Type::choice;
  for (const std::string_view& item : items) {
    text_ += &item == items.data() ? '=' : ',';
    is_number() ? add_numbers(item, items.size() == 1) : add_word(item, config);
  }
  std::unordered_set<Word> seen;
  std::erase_if(listed_, [&](Word value) { return !seen.insert(value).second; });
}

void Axis::add_word(std::string_view word, const Config& config) {
  if (takes_any_word_) {
    const std::string text =
        is_argument() ? std::string(word) : Config(config).set_text(key(), word).text(key());
    if (std::ranges::count(spec_.choices, text) == 0) spec_.choices.push_back(text);
    listed_.push_back(static_cast<Word>(std::ranges::find(spec_.choices, text) - spec_.choices.begin()));
    spec_.max = spec_.choices.size() - 1;
  } else {
    listed_.push_back(Config(config).set_text(key(), word)[key()]);
  }
  text_ += text_of(listed_.back());
  for (const auto& [former, current] : spec_.former_choices) {
    if (word.find(former) == word.npos || current != text_of(listed_.back())) continue;
    former_names_.emplace_back(listed_.back(), former);
    notes_.push_back(fmt::format("{} = \"{}\" is now \"{}\", whose results differ; CHANGELOG.md says how",
                                 key(), former, current));
  }
}

void Axis::add_numbers(std::string_view item, bool alone) try {
  const std::size_t gap = std::min(item.find(".."), item.find(':'));
  const Word first = toml_number(item.substr(0, gap), spec_.decimals);
  text_ += text_of(first);
  if (gap == std::string_view::npos) return listed_.push_back(first);
  const std::string_view rest = item.substr(gap + (item[gap] == ':' ? 1 : 2));
  const std::size_t colon = rest.find(':');
  add_range(first, toml_number(rest.substr(0, colon), spec_.decimals),
            colon == std::string_view::npos ? "1" : trimmed(rest.substr(colon + 1)), alone);
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", key(), error.what()));
}

void Axis::add_range(Word first, Word last, std::string_view step_text, bool alone) {
  const bool multiplies = step_text.starts_with('x') || step_text.starts_with('*');
  const Word step = multiplies ? toml_number(step_text.substr(1), 0) : toml_number(step_text, spec_.decimals);
  if (last < first)
    throw Error(fmt::format("the range {}..{} runs backwards", text_of(first), text_of(last)));
  if (step < (multiplies ? 2 : 1) || (multiplies && first == 0)) {
    throw Error(fmt::format("steps of {} from {} go nowhere", step_text, text_of(first)));
  }
  if (!multiplies && step > std::max<Word>(last, 1)) {
    throw Error(
        fmt::format("the step {} passes the end {}; write FIRST..LAST:STEP", step_text, text_of(last)));
  }
  text_ += fmt::format("..{}:{}", text_of(last), multiplies ? "x" + std::to_string(step) : text_of(step));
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
  range_ = {};
}

std::string Axis::option_of(Word value) const {
  if (!is_argument()) return "--set " + assignment_of(value);
  if (key().starts_with(argument_prefix))
    return "--arg " + assignment_of(value).substr(argument_prefix.size());
  return fmt::format("--{} {}", key(), text_of(value));
}

void Axis::apply(Word value, Config& config) const {
  if (is_argument()) return;
  takes_any_word_ ? config.set_text(key(), text_of(value)) : config.set(key(), value);
}

Axis Axis::accepted() const {
  Axis axis = *this;
  std::erase_if(axis.listed_, [&](Word value) { return value < spec_.min || value > spec_.max; });
  std::ranges::sort(axis.listed_);
  if (range_.count == 0) return axis;
  const auto count_up_to = [&](Word limit) {
    return limit < range_.first ? 0 : std::min(range_.count - 1, (limit - range_.first) / range_.step) + 1;
  };
  const std::uint64_t too_small = spec_.min == 0 ? 0 : count_up_to(spec_.min - 1);
  axis.range_ = {range_.first + too_small * range_.step, range_.step, count_up_to(spec_.max) - too_small};
  return axis;
}

void Axis::restore_former_names() {
  for (const auto& [value, name] : former_names_) spec_.choices[value] = name;
  notes_.clear();
}

}  // namespace gfsim::sweep
