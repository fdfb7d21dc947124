#include "cli/machine_options.h"
#include "cli/sweep/sweep_results.h"
#include "sweep/batch/shard.h"

namespace gfsim::cli {
namespace {

class SweepMergeCommand final : public Command {
 public:
  Options options() override {
    return Options{{"shards", &shards_, "FILE", "The CSV of every shard, in any order", true},
                   {"--plan", &plan_path_, "FILE",
                    "The sweep's TOML file, for its costs, weights, budget and margin"}} +
           results_.options();
  }

  Exit run() override {
    sweep::Plan plan = plan_path_.empty() ? sweep::Plan() : sweep::Plan::load(plan_path_);
    plan.other_files.insert(plan.other_files.end(), shards_.begin(), shards_.end());
    results_.open(plan);
    sweep::Results merged = sweep::merge(shards_, models());
    const sweep::Criteria criteria = plan.criteria(merged.study);
    std::ranges::for_each(criteria.check(merged.study), note);
    results_.write(std::move(merged), criteria, "");
    return Exit::fine;
  }

 private:
  std::vector<std::string> shards_;
  std::string plan_path_;
  SweepResults results_;
};

const Registration<SweepMergeCommand> sweep_merge_command(
    {.name = "sweep merge",
     .summary = "Join the shards of a sweep into the results that it gives in one piece",
     .example = "gfsim sweep --trace softmax.pto --vary rob.entries=1..16 --shard 1/2 --csv-out 1.csv\n"
                "  gfsim sweep --trace softmax.pto --vary rob.entries=1..16 --shard 2/2 --csv-out 2.csv\n"
                "  gfsim sweep merge 1.csv 2.csv --csv-out sweep.csv"});

}  // namespace
}  // namespace gfsim::cli
