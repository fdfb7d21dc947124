#include "cli/machine_options.h"
#include "support/output.h"
#include "support/progress.h"
#include "sweep/calibration/report.h"

namespace gfsim::cli {
namespace {

class CalibrateCommand final : public Command {
 public:
  Options options() override {
    Options all{{"points", &points_, "POINTS.csv",
                 "Measured times, with the columns `file` and `measured_us`", true}};
    std::ranges::copy(machine_.options(), std::back_inserter(all));
    all.insert(
        all.end(),
        {{"--fit", &fit_.keys, "KEYS",
          "Fit these keys, and give the error with each family left out in turn"},
         {"--rounds", &fit_.rounds, "N", "The most steps of the fit; 6 by default"},
         {"--no-leave-out", &skips_leaving_out_, "", "Skip the fits that leave a family out"},
         {"-o,--output", &config_out_, "FILE", "Where the fitted config goes; without it, after the report"},
         {"--summary-out", &summary_out_, "FILE", "The errors as JSON"}});
    return all;
  }

  Exit run() override {
    using namespace calibration;
    if (fit_.keys.empty() && (!config_out_.empty() || given.contains("--rounds") || skips_leaving_out_))
      throw Error("--output, --rounds and --no-leave-out go with --fit");
    if (fit_.rounds == 0) throw Error("--rounds must be at least 1");
    const Config config = machine_.load();
    const std::vector<Point> points = read_points(points_);
    check_keys(config, fit_.keys, points);
    std::vector<std::string> inputs{points_, machine_.path()};
    for (const Point& point : points) inputs.push_back(point.path);
    Outputs outputs(inputs);
    OutputFile *config_file = outputs.open(config_out_), *summary_file = outputs.open(summary_out_);

    const Fit result = fit_.keys.empty() ? predict(config, points) : fit_keys(config, points);
    progress_.clear();
    std::string text = machine_.heading() + report_text(points, result, config, fit_.keys);
    if (summary_file != nullptr) summary_file->write(report_json(points, result, fit_.keys));
    if (config_file != nullptr) {
      config_file->write(fitted_toml(result, fit_.keys));
    } else if (!fit_.keys.empty()) {
      text += "\n" + fitted_toml(result, fit_.keys);
    }
    outputs.commit(text);
    return Exit::fine;
  }

 private:
  // One input at a time is in memory.
  calibration::Fit predict(const Config& config, std::span<const calibration::Point> points) {
    calibration::Fit result{config};
    for (const calibration::Point& point : points) {
      const RunResult run = calibration::Experiment(point, config).run(config, fit_.backend);
      result.predicted.push_back(run.microseconds().value_or(0));
      progress_.clear();
      for (const std::string& warning : run.warnings()) note(warning);
      progress_.update(result.predicted.size(), "points",
                       static_cast<double>(result.predicted.size()) / static_cast<double>(points.size()));
    }
    return result;
  }

  calibration::Fit fit_keys(const Config& config, std::span<const calibration::Point> points) {
    std::vector<calibration::Experiment> experiments;
    experiments.reserve(points.size());
    for (const calibration::Point& point : points) experiments.emplace_back(point, config);
    fit_.leaves_out = !skips_leaving_out_;
    fit_.on_progress = [this](std::uint64_t simulations) { progress_.update(simulations, "simulations", 0); };
    return calibration::fit(config, experiments, fit_);
  }

  MachineOptions machine_;
  std::string points_, config_out_, summary_out_;
  calibration::FitOptions fit_;
  bool skips_leaving_out_ = false;
  Progress progress_;
};

const Registration<CalibrateCommand> calibrate_command(
    {.name = "calibrate",
     .summary = "Compare a config with measured kernel times, and fit its keys to them",
     .example =
         "printf 'file,measured_us\\nsoftmax.pto,3\\n' > points.csv\n"
         "  gfsim calibrate points.csv --config ascend-a3.toml --fit launch.block_cycles -o fitted.toml"});

}  // namespace
}  // namespace gfsim::cli
