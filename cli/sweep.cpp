#include <filesystem>

#include "backends/choice.h"
#include "cli/model_options.h"
#include "cli/sweep_results.h"
#include "support/error.h"
#include "support/progress.h"
#include "support/text.h"
#include "sweep/journal.h"
#include "sweep/run.h"
#include "sweep/slurm.h"

namespace gfsim::cli {
namespace {

class SweepCommand final : public Command {
 public:
  Options options() override {
    return config_.options() +
           Options{
               {"--trace", &traces_, "FILE", "A trace, or the bare name of a shipped one; may be repeated"},
               {"--vary", &axes_, "KEY=VALUES",
                "A key's values: 32,64,128 or 1..4 or 16..256:16 or 16..256:x2; may be repeated"},
               {"--sample", &sample_, "N", "Run only so many points, drawn at random"},
               {"--seed", &seed_, "N", "The seed of the sample; 1 unless given"},
               {"--plan", &plan_path_, "FILE", "A TOML file that describes the sweep; options go over it"},
               {"files", &files_, "FILE",
                "A plan that is called .toml, and more traces, as from --trace *.pto"}} +
           results_.options() +
           Options{{"-j,--jobs,--threads", &threads_, "N", "Threads; one for each processor unless given"},
                   backend_option(backend_),
                   {"--shard", &shard_, "I/N", "Run the Ith of N parts, for `gfsim sweep merge`"},
                   {"--slurm", &slurm_, "", "Run the shards as a Slurm job array, wait, and merge them"},
                   {"--shards", &shards_, "N", "With --slurm: how many; 16 unless given"},
                   {"--sbatch", &sbatch_, "OPTION",
                    "With --slurm: an option for sbatch, as in --sbatch=--time=30; may be repeated"}};
  }

  Exit run() override {
    check_options();
    sweep::Plan plan = read_plan();
    const sweep::Shard shard = shard_.empty() ? sweep::Shard() : sweep::Shard::parse(shard_);
    const sweep::Study study = plan.study();
    results_.open(plan);
    for (const auto& notes : {plan.criteria.check(study), study.notes()}) std::ranges::for_each(notes, note);
    const sweep::Workload workload(study, plan.trace_paths, threads());
    std::ranges::for_each(workload.notes(), note);

    const sweep::Outcomes outcomes = slurm_ ? run_on_slurm(workload) : run_here(workload, shard);

    if (shard_.empty()) {
      results_.write(study, outcomes, plan.criteria, heading(plan));
    } else {
      results_.write_shard(study, outcomes, shard, workload.identity());
    }
    std::error_code ignored;
    std::filesystem::remove_all(resume_from_, ignored);
    return Exit::fine;
  }

 private:
  static constexpr std::uint64_t not_given = never, max_threads = 4096;

  void check_options() const {
    if (threads_ == 0 || (threads_ != not_given && threads_ > max_threads)) {
      throw Error("--jobs must be from 1 to " + std::to_string(max_threads));
    }
    if (sample_ == 0 || shards_ == 0) throw Error("--sample and --shards must be 1 or more");
    if (slurm_ && !shard_.empty())
      throw Error("--slurm makes the shards itself; give their number with --shards");
    if (!slurm_ && (shards_ != not_given || !sbatch_.empty()))
      throw Error("--shards and --sbatch need --slurm");
    if (!shard_.empty()) results_.refuse_all_but_csv();
  }

  sweep::Plan read_plan() const {
    std::vector<std::string> plans, traces = traces_;
    if (!plan_path_.empty()) plans.push_back(plan_path_);
    for (const std::string& file : files_) (file.ends_with(".toml") ? plans : traces).push_back(file);
    if (plans.size() > 1)
      throw Error(plans[0] + " and " + plans[1] + " are both plans; give a config with --config");
    sweep::Plan plan = plans.empty() ? sweep::Plan() : sweep::Plan::load(plans[0]);
    if (!config_.name.empty()) plan.config_path = config_.path();
    for (const std::string& assignment : config_.assignments) {
      for_option("--set", [&] { plan.fix(assignment); });
    }
    for (const std::string& trace : traces) plan.add_trace(trace);
    for_option("--vary", [&] { plan.override_axes({axes_.begin(), axes_.end()}); });
    if (sample_ != not_given) plan.sample.points = sample_;
    if (seed_ != not_given) plan.sample.seed = seed_;
    return plan;
  }

  unsigned threads() const {
    return threads_ == not_given ? usable_processors() : static_cast<unsigned>(threads_);
  }

  static auto show_on(Progress& progress, const char* unit) {
    return [&progress, unit](std::size_t done, std::size_t all) {
      progress.update(done, unit, static_cast<double>(done) / static_cast<double>(all));
    };
  }

  sweep::Outcomes run_here(const sweep::Workload& workload, sweep::Shard shard) {
    Progress progress;
    resume_from_ = sweep::journal_path(results_.csv_path(), workload.identity(), shard);
    const bool is_default = backend_ == backend_names().front();
    return sweep::run(workload,
                      {.backend = is_default ? sweep::thrifty_default_backend() : backend_named(backend_),
                       .threads = threads(),
                       .shard = shard,
                       .journal = resume_from_,
                       .on_progress = show_on(progress, "rows"),
                       .on_note = note});
  }

  sweep::Outcomes run_on_slurm(const sweep::Workload& workload) {
    Progress progress;
    sweep::SlurmOptions options{.program = std::filesystem::read_symlink("/proc/self/exe"),
                                .sbatch_arguments = sbatch_,
                                .sweep_arguments = {"--backend", backend_},
                                .threads = threads_ == not_given ? 0 : threads(),
                                .on_progress = show_on(progress, "shards"),
                                .on_note = note};
    if (shards_ != not_given) options.shards = shards_;
    resume_from_ = options.folder =
        sweep::shard_folder(results_.csv_path(), workload.identity(), options.shards);
    return sweep::run_on_slurm(workload, options);
  }

  static std::string heading(const sweep::Plan& plan) {
    std::string text;
    for (const std::string& path : plan.trace_paths) text += "trace: " + printable(path) + "\n";
    return text + ConfigOptions{.name = plan.config_path}.heading();
  }

  ConfigOptions config_;
  SweepResults results_;
  std::vector<std::string> traces_, files_, axes_, sbatch_;
  std::string plan_path_, backend_, shard_;
  std::uint64_t sample_ = not_given, seed_ = not_given, threads_ = not_given, shards_ = not_given;
  bool slurm_ = false;
  std::string resume_from_;  // a journal or a folder of shards
};

const Registration<SweepCommand> sweep_command(
    {.name = "sweep",
     .summary = "Simulate many configs on many traces, and find the best and the cheapest",
     .example = "gfsim sweep --config davinci4.toml --trace softmax.pto --vary rob.entries=4,8,16 "
                "--vary vec.count=1,2 --csv-out sweep.csv"});

}  // namespace
}  // namespace gfsim::cli
