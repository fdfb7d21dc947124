#include "sweep/calibration/fit.h"

#include <nlopt.h>

#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

#include "support/threads/parallel.h"

namespace gfsim::calibration {
namespace {

using Numbers = std::vector<double>;
using Subset = std::vector<std::size_t>;  // of the points

// A key moves on a scale of logarithms, shifted so that it can leave 0.
constexpr double shift = 4, probe = 0.15, widest_step = 0.5, narrowest_step = 0.03;
double place_of(Word value) { return std::log(static_cast<double>(value) + shift); }

// The absolute relative error, rounded off near 0 so that it has a slope everywhere.
double loss_of(double error) { return std::hypot(error, 0.02); }

// The times of some points as straight lines in the keys, both in logarithms.
struct Slopes {
  static double mean_loss(unsigned keys, const double* step, double* gradient, void* self) {
    const auto& [of_point, ratios, subset] = *static_cast<const Slopes*>(self);
    // A slight pull keeps a key that hardly matters where it is.
    constexpr double pull = 0.001;
    double loss = 0;
    for (unsigned key = 0; key < keys; ++key) {
      loss += pull * step[key] * step[key];
      if (gradient != nullptr) gradient[key] = 2 * pull * step[key];
    }
    const double weight = 1.0 / static_cast<double>(subset.size());
    for (const std::size_t point : subset) {
      const Numbers& slopes = of_point[point];
      const double ratio =
          ratios[point] * std::exp(std::inner_product(slopes.begin(), slopes.end(), step, 0.0));
      loss += weight * loss_of(ratio - 1);
      for (unsigned key = 0; gradient != nullptr && key < keys; ++key)
        gradient[key] += weight * (ratio - 1) / loss_of(ratio - 1) * ratio * slopes[key];
    }
    return loss;
  }

  const std::vector<Numbers>& of_point;
  const Numbers& ratios;  // predicted over measured
  const Subset& subset;
};

class Fitter {
 public:
  Fitter(std::span<const Experiment> experiments, const FitOptions& options)
      : experiments_(experiments),
        options_(options),
        keys_(options.keys),
        all_(experiments.size()),
        slopes_(experiments.size(), Numbers(keys_.size())) {
    std::iota(all_.begin(), all_.end(), 0);
  }

  Fit run(const Config& start) {
    Fit result{start};
    Numbers ratios = simulate(start, all_);
    double reach = widest_step;
    for (std::uint64_t round = 0; round < options_.rounds && reach >= narrowest_step; ++round) {
      measure_slopes(result.config, ratios, round == 0);
      for (; reach >= narrowest_step; reach /= 2) {
        const Config tried = step(result.config, ratios, all_, reach);
        Numbers after = simulate(tried, all_);
        constexpr double least_gain = 0.0003;
        if (mean_loss(after) > mean_loss(ratios) - least_gain) continue;
        result.config = tried;
        ratios = std::move(after);
        break;
      }
    }
    result.predicted = microseconds_of(ratios);
    note_untested(result);
    if (options_.leaves_out && families().size() > 1)
      result.left_out = microseconds_of(leave_out(result.config, ratios));
    result.simulations = simulations_;
    return result;
  }

 private:
  const Point& point(std::size_t index) const { return experiments_[index].point(); }

  std::set<std::string> families() const {
    std::set<std::string> names;
    for (const std::size_t index : all_) names.insert(point(index).family);
    return names;
  }

  Numbers microseconds_of(Numbers ratios) const {
    for (const std::size_t index : all_) ratios[index] *= point(index).measured;
    return ratios;
  }

  static double mean_loss(const Numbers& ratios) {
    double sum = 0;
    for (const double ratio : ratios) sum += loss_of(ratio - 1);
    return sum / static_cast<double>(ratios.size());
  }

  // Returns a ratio for every point, which is 0 outside the subset. No simulation is run twice.
  Numbers simulate(const Config& config, const Subset& subset) {
    std::vector<Word> values(keys_.size());
    std::ranges::transform(keys_, values.begin(), [&](const std::string& key) { return config[key]; });
    Numbers& ratios = known_.try_emplace(values, all_.size()).first->second;
    parallel_for(subset.size(), [&](std::size_t i) {
      const std::size_t index = subset[i];
      if (ratios[index] != 0) return;
      ratios[index] = experiments_[index].microseconds(config, options_.backend) / point(index).measured;
      const std::scoped_lock lock(progress_);
      ++simulations_;
      if (options_.on_progress) options_.on_progress(simulations_);
    });
    return ratios;
  }

  static Word value_at(const KeySpec& spec, double place) {
    return static_cast<Word>(std::clamp(std::round(std::exp(place) - shift), static_cast<double>(spec.min),
                                        static_cast<double>(spec.max)));
  }

  // A point that a key did not move at first is not tried with it again.
  void measure_slopes(const Config& config, const Numbers& ratios, bool first) {
    for (std::size_t key = 0; key < keys_.size(); ++key) {
      const KeySpec& spec = config.spec_of(keys_[key]);
      const Word old = config[keys_[key]];
      const Word value = old == spec.max ? std::min(value_at(spec, place_of(old) - probe), old - 1)
                                         : std::max(value_at(spec, place_of(old) + probe), old + 1);
      Subset moved;
      std::ranges::copy_if(all_, std::back_inserter(moved),
                           [&](std::size_t index) { return first || slopes_[index][key] != 0; });
      const Numbers after = simulate(Config(config).set(keys_[key], value), moved);
      for (const std::size_t index : moved)
        slopes_[index][key] = std::log(after[index] / ratios[index]) / (place_of(value) - place_of(old));
    }
  }

  Config step(Config config, const Numbers& ratios, const Subset& subset, double reach) const {
    Numbers lowest, highest, moves(keys_.size());
    for (const std::string& key : keys_) {
      lowest.push_back(std::max(-reach, place_of(config.spec_of(key).min) - place_of(config[key])));
      highest.push_back(std::min(reach, place_of(config.spec_of(key).max) - place_of(config[key])));
    }
    const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimizer(
        nlopt_create(NLOPT_LD_SLSQP, static_cast<unsigned>(keys_.size())), nlopt_destroy);
    Slopes slopes{slopes_, ratios, subset};
    nlopt_set_min_objective(optimizer.get(), Slopes::mean_loss, &slopes);
    nlopt_set_lower_bounds(optimizer.get(), lowest.data());
    nlopt_set_upper_bounds(optimizer.get(), highest.data());
    nlopt_set_ftol_abs(optimizer.get(), 1e-9);
    nlopt_set_maxeval(optimizer.get(), 2000);
    double loss = 0;
    // Where rounding stops it, the best step so far is still there.
    const nlopt_result status = nlopt_optimize(optimizer.get(), moves.data(), &loss);
    if (status < 0 && status != NLOPT_ROUNDOFF_LIMITED)
      throw Error(std::string("the optimizer failed: ") + nlopt_result_to_string(status));
    for (std::size_t key = 0; key < keys_.size(); ++key)
      config.set(keys_[key], value_at(config.spec_of(keys_[key]), place_of(config[keys_[key]]) + moves[key]));
    return config;
  }

  // Those that the slopes move by much are simulated, and the slopes are trusted for the rest.
  Numbers ratios_after(const Config& before, Numbers ratios, const Config& after, const Subset& subset) {
    constexpr double trusted_change = 0.04;
    Subset far;
    for (const std::size_t index : subset) {
      double change = 0;
      for (std::size_t key = 0; key < keys_.size(); ++key)
        change += slopes_[index][key] * (place_of(after[keys_[key]]) - place_of(before[keys_[key]]));
      ratios[index] *= std::exp(change);
      if (std::abs(change) > trusted_change) far.push_back(index);
    }
    const Numbers simulated = simulate(after, far);
    for (const std::size_t index : far) ratios[index] = simulated[index];
    return ratios;
  }

  // For each family, the others move the keys twice, with a simulation between. Neither step has to gain, so
  // nothing holds the keys where the family helped to put them.
  Numbers leave_out(const Config& fitted, const Numbers& ratios) {
    Numbers left_out(all_.size());
    for (const std::string& family : families()) {
      Subset own, others;
      for (const std::size_t index : all_) (point(index).family == family ? own : others).push_back(index);
      const Config first = step(fitted, ratios, others, widest_step);
      const Config second = step(first, ratios_after(fitted, ratios, first, others), others, widest_step / 2);
      const Numbers unseen = simulate(second, own);
      for (const std::size_t index : own) left_out[index] = unseen[index];
    }
    return left_out;
  }

  void note_untested(Fit& result) const {
    constexpr double least_slope = 0.01;
    for (std::size_t key = 0; key < keys_.size(); ++key) {
      std::set<std::string> moved;
      for (const std::size_t index : all_)
        if (std::abs(slopes_[index][key]) >= least_slope) moved.insert(point(index).family);
      if (moved.empty()) result.without_effect.push_back(keys_[key]);
      if (moved.size() == 1) result.untested[*moved.begin()].push_back(keys_[key]);
    }
  }

  std::span<const Experiment> experiments_;
  const FitOptions& options_;
  const std::vector<std::string>& keys_;
  Subset all_;
  std::vector<Numbers> slopes_;  // by point, and then by key
  std::map<std::vector<Word>, Numbers> known_;
  std::mutex progress_;
  std::uint64_t simulations_ = 0;
};

}  // namespace

void check_keys(const Config& config, const std::vector<std::string>& keys, std::span<const Point> points) {
  for (const std::string& key : keys) {
    const KeySpec& spec = config.spec_of(key);
    if (spec.type != KeySpec::Type::number || spec.min == spec.max)
      throw Error("--fit: " + key + " is no number to fit");
    if (std::ranges::count(keys, key) > 1) throw Error("--fit: " + key + " is named twice");
    for (const Point& point : points) {
      const bool is_set =
          std::ranges::any_of(point.settings, [&](const auto& setting) { return setting.first == key; });
      if (is_set || (key == "chip.groups" && point.cores != 0))
        throw Error("--fit: " + key + " cannot be fitted, since " + point.place + " sets it");
    }
  }
}

Fit fit(const Config& start, std::span<const Experiment> experiments, const FitOptions& options) {
  return Fitter(experiments, options).run(start);
}

}  // namespace gfsim::calibration
