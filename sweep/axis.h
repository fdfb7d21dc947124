// One varied config key and the values that it takes.
#pragma once

#include "topologies/davinci/config.h"

namespace gfsim::sweep {

inline constexpr std::uint64_t max_listed_values = 100'000;

class Axis {
 public:
  // "rob.entries=32,64". An item may be a range with both its ends: 1..4, 16..256:16 or 16..256:x2.
  // A number outside the key's range is kept, and makes its points invalid. Anything else is an Error.
  explicit Axis(std::string_view assignment);

  const davinci::KeySpec& spec() const { return *spec_; }
  std::uint64_t size() const { return listed_.empty() ? range_.count : listed_.size(); }
  std::uint64_t operator[](std::uint64_t index) const {
    return listed_.empty() ? range_.first + index * range_.step : listed_[index];
  }
  // The assignment again, in one spelling and with no spaces.
  const std::string& text() const { return text_; }

 private:
  struct Range {
    std::uint64_t first = 0, step = 0, count = 0;
  };
  void add_item(std::string_view item, bool alone);
  void add_range(std::uint64_t first, std::uint64_t last, std::string_view step_text, bool alone);

  const davinci::KeySpec* spec_;
  std::vector<std::uint64_t> listed_;
  Range range_;  // if nothing is listed: a range on its own takes no memory, however long
  std::string text_;
};

}  // namespace gfsim::sweep
