#include <filesystem>

#include "backends/choice.h"
#include "cli/python_models.h"
#include "cli/sweep/sweep_inputs.h"
#include "cli/sweep/sweep_results.h"
#include "support/error.h"
#include "support/progress.h"
#include "sweep/batch/journal.h"
#include "sweep/run.h"

namespace gfsim::cli {
namespace {

class SweepCommand final : public Command {
 public:
  Options options() override {
    return inputs_.options() + results_.options() +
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
    sweep::Plan plan = inputs_.read_plan(*this);
    if (plan.sample.adaptive && (slurm_ || !shard_.empty()))
      throw Error("a search chooses each point from those before, so it cannot be split into shards");
    const sweep::Shard shard = shard_.empty() ? sweep::Shard() : sweep::Shard::parse(shard_);
    const Config machine = inputs_.machine();
    std::vector<sweep::Input> inputs = inputs_.inputs();
    const sweep::Study study = plan.study(machine, sweep::names_of(inputs));
    results_.open(plan);
    const sweep::Criteria criteria = plan.criteria(study);
    for (const auto& notes : {plan.notes, criteria.check(study), study.notes()})
      std::ranges::for_each(notes, note);
    const sweep::Simulator simulator(study, std::move(inputs), threads(), inputs_.max_cycles());
    inputs_.check(*this, simulator.some_graph());

    sweep::Results results = slurm_ ? run_on_slurm(simulator) : run_here(simulator, criteria, shard);

    if (shard_.empty()) {
      results_.write(std::move(results), criteria, inputs_.heading());
    } else {
      results_.write_shard(results, shard, simulator.identity());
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
    if (shards_ == 0) throw Error("--shards must be 1 or more");
    if (slurm_ && !shard_.empty())
      throw Error("--slurm makes the shards itself; give their number with --shards");
    if (!slurm_ && (shards_ != not_given || !sbatch_.empty()))
      throw Error("--shards and --sbatch need --slurm");
    if (!shard_.empty()) results_.refuse_all_but_csv();
  }

  unsigned threads() const {
    return threads_ == not_given ? usable_processors() : static_cast<unsigned>(threads_);
  }

  static auto show_on(Progress& progress, const char* unit) {
    return [&progress, unit](std::size_t done, std::size_t all) {
      progress.update(done, unit, static_cast<double>(done) / static_cast<double>(all));
    };
  }

  sweep::Results run_here(const sweep::Simulator& simulator, const sweep::Criteria& criteria,
                          sweep::Shard shard) {
    Progress progress;
    resume_from_ = sweep::journal_path(results_.csv_path(), simulator.identity(), shard);
    const bool is_default = backend_ == backend_names().front();
    return sweep::run(simulator, criteria,
                      {.backend = is_default ? sweep::thrifty_default_backend() : backend_named(backend_),
                       .threads = threads(),
                       .shard = shard,
                       .journal = resume_from_,
                       .on_progress = show_on(progress, "rows"),
                       .on_note = note});
  }

  sweep::Results run_on_slurm(const sweep::Simulator& simulator) {
    Progress progress;
    sweep::SlurmOptions options{.command = own_command(),
                                .sbatch_arguments = sbatch_,
                                .threads = threads_ == not_given ? 0 : threads(),
                                .on_progress = show_on(progress, "shards"),
                                .on_note = note};
    options.command.insert(options.command.end(), {"sweep", "--backend=" + backend_});
    inputs_.pass_on(simulator.study().base, options);
    if (shards_ != not_given) options.shards = shards_;
    resume_from_ = options.folder =
        sweep::shard_folder(results_.csv_path(), simulator.identity(), options.shards);
    return sweep::run_on_slurm(simulator, options);
  }

  SweepInputs inputs_;
  SweepResults results_;
  std::vector<std::string> sbatch_;
  std::string backend_, shard_;
  std::uint64_t threads_ = not_given, shards_ = not_given;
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
