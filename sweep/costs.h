// What hardware costs, in the user's own unit, and how much slower a cheaper point may be.
#pragma once

#include <map>

#include "sim/types.h"
#include "topologies/davinci/config.h"

namespace gfsim::sweep {

// A config costs the sum, over the keys listed, of the key's value times its cost per unit.
class Costs {
 public:
  // A key that is unknown or takes a word, or a cost that is no number from 0 up, is an Error.
  void set(std::string_view key, std::string_view cost);
  void set(std::string_view assignment);  // "vec.count=4.5"
  // TOML with the keys of a config, or, if it is called .csv or .tsv, rows of a key and its cost.
  void load(const std::string& path);

  bool empty() const { return per_unit_.empty(); }
  // Whether changing the key can change the cost.
  bool covers(davinci::Key key) const;
  double of(const davinci::Config& config) const;

 private:
  void load_csv(const std::string& path);

  std::map<davinci::Key, double> per_unit_;
};

// How far above the best a number of cycles may be.
class Margin {
 public:
  explicit Margin(std::string_view percentage);  // "3%"
  bool admits(Time cycles, Time best) const { return Area{cycles - best} * whole <= Area{best} * parts_; }
  double percent() const { return static_cast<double>(parts_) / (whole / 100.0); }

 private:
  static constexpr std::uint64_t whole = 100'000'000;
  std::uint64_t parts_;  // of `whole`: integers, so that exactly 3% is within 3%
};

}  // namespace gfsim::sweep
