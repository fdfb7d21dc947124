// What the user wants of a point.
#pragma once

#include "sweep/ranking/costs.h"
#include "sweep/study.h"

namespace gfsim::sweep {

double cycle_ratio(Time cycles, Time best);

// How far above the best a number of cycles may be.
class Margin {
 public:
  explicit Margin(std::string_view percentage);  // "3%"
  // Whether a point finished that close to the best on each trace.
  bool admits(std::span<const Outcome> by_trace, std::span<const Time> best) const;
  double percent() const { return static_cast<double>(parts_) / (whole / 100.0); }

 private:
  static constexpr std::uint64_t whole = 100'000'000;
  std::uint64_t parts_;  // of `whole`: integers, so that exactly 3% is within 3%
};

struct Criteria {
  // "gemm.pto=3". A name that is not among the traces is an Error.
  void set_weight(std::string_view assignment, const std::vector<std::string>& traces);
  double weight(std::size_t trace) const { return weights.empty() ? 1 : weights[trace]; }
  // The logarithm of the weighted geometric mean.
  double mean_log(std::span<const double> by_trace) const;
  bool affords(double cost) const { return !budget || cost <= *budget; }

  // A margin or a budget without costs is an Error, and so is a budget that buys no point. Returns a sentence
  // for each varied key that has no cost.
  std::vector<std::string> check(const Study& study) const;

  Costs costs = {};
  std::optional<Margin> within = {};
  std::optional<double> budget = {};
  std::vector<double> weights = {};  // by trace; empty if they all count the same
};

}  // namespace gfsim::sweep
