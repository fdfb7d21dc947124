// One varied key and the values that it takes.
#pragma once

#include "sim/config.h"

namespace gfsim::sweep {

inline constexpr std::uint64_t max_listed_values = 100'000;

class Axis {
 public:
  // "rob.entries=32,64", for a key of the config's model. An item may be a range with both its ends: 1..4,
  // 16..256:16 or 16..256:x2. A number outside the key's range is kept, and makes its points invalid.
  // Anything else is an Error.
  Axis(std::string_view assignment, const Config& config);

  const std::string& key() const { return spec_.name; }
  // `arg.NAME` and `blocks` belong to a program's launch, and not to the config.
  bool is_argument() const { return is_argument_; }
  bool is_number() const { return spec_.type == KeySpec::Type::number; }
  // Sizes, counts, widths and rates start at 1. The other numbers are delays, which start at 0.
  bool is_hardware() const { return is_number() && spec_.min > 0; }

  std::uint64_t size() const { return listed_.empty() ? range_.count : listed_.size(); }
  Word operator[](std::uint64_t index) const {
    return listed_.empty() ? range_.first + index * range_.step : listed_[index];
  }
  std::string text_of(Word value) const { return spec_.text_of(value); }
  std::string assignment_of(Word value) const { return key() + "=" + text_of(value); }
  // "--set rob.entries=32", or "--arg n=64".
  std::string option_of(Word value) const;
  // A value outside the key's range is an Error. An argument leaves the config as it is.
  void apply(Word value, Config& config) const;

  // With only the values that the key accepts, in rising order. There may be none.
  Axis accepted() const;
  // The assignment again, in one spelling.
  const std::string& text() const { return text_; }
  // A sentence for each value that now has another name and meaning.
  const std::vector<std::string>& notes() const { return notes_; }
  // For rows that an earlier release simulated, whose values keep the names that they had then.
  void restore_former_names();

 private:
  struct Range {
    std::uint64_t first = 0, step = 0, count = 0;
  };
  void add_word(std::string_view word, const Config& config);
  void add_numbers(std::string_view item, bool alone);
  void add_range(Word first, Word last, std::string_view step_text, bool alone);

  KeySpec spec_;  // under the key's own name; the values of a text key or an argument are its choices
  bool is_argument_ = false, takes_any_word_ = false;
  std::vector<Word> listed_;
  Range range_;  // if nothing is listed: a range on its own takes no memory, however long
  std::string text_;
  std::vector<std::string> notes_;
  std::vector<std::pair<Word, std::string>> former_names_;
};

}  // namespace gfsim::sweep
