// What hardware costs, in the user's own unit.
#pragma once

#include <map>

#include "sim/config.h"

namespace gfsim::sweep {

// A cost, a budget or a weight. Anything but a number from 0 up is an Error that calls it `what`.
double parse_amount(std::string_view text, std::string_view what);

// A config costs the sum of its terms. A term is a key's value, or a product of such, times a cost per unit.
class Costs {
 public:
  // The term is "vec.count" or "vec.count * issue_queue.entries". A key that the config's model lacks, or
  // that takes a word, is an Error.
  void set(std::string_view term, double cost, const Config& config);
  void set(std::string_view assignment, const Config& config);  // "vec.count=4.5"
  // TOML with the keys of a config, or, if it is called .csv or .tsv, a table of terms and their costs.
  void load(const std::string& path, const Config& config);

  bool empty() const { return terms_.empty(); }
  double of(const Config& config) const;
  // What the user should hear about the files that were read.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void load_csv(const std::string& path, const Config& config);
  // A term that is there already is an Error.
  void add(std::string_view term, double cost, const Config& config);

  std::map<std::vector<std::string>, double> terms_;  // the cost per unit of the keys' product as words
  std::vector<std::string> notes_;
};

}  // namespace gfsim::sweep
