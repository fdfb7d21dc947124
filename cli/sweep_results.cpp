#include "cli/sweep_results.h"

#include "support/error.h"
#include "sweep/csv.h"
#include "sweep/report.h"

namespace gfsim::cli {

void for_option(std::string_view name, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    throw Error(std::string(name) + ": " + error.what());
  }
}

Options SweepResults::options() {
  return {
      {"--csv-out", &csv_path_, "FILE", "Write a row for each point on each trace"},
      {"--costs", &costs_path_, "FILE",
       "Costs per unit of config keys, as TOML or CSV; shows the Pareto front"},
      {"--cost", &costs_, "KEY=COST", "The same for one key, such as vec.count=4.5; may be repeated"},
      {"--within", &within_, "PERCENT", "Name the cheapest point this close to the best on every trace: 3%"},
      {"--summary-out", &summary_path_, "FILE", "Write the analysis as JSON"},
      {"--report-out", &report_path_, "FILE", "Write the analysis as a page of plots that works offline"}};
}

void SweepResults::open(sweep::Plan& plan) {
  if (!costs_path_.empty()) plan.criteria.costs.load(plan.other_inputs.emplace_back(costs_path_));
  for (const std::string& cost : costs_) for_option("--cost", [&] { plan.criteria.costs.set(cost); });
  if (!within_.empty()) for_option("--within", [&] { plan.criteria.within.emplace(within_); });
  outputs_.emplace(plan.inputs());
  csv_ = outputs_->open(csv_path_);
  summary_ = outputs_->open(summary_path_);
  report_ = outputs_->open(report_path_);
}

void SweepResults::refuse_all_but_csv() const {
  if (csv_path_.empty())
    throw Error("--shard needs --csv-out, for the file that `gfsim sweep merge` will read");
  if (!summary_path_.empty() || !report_path_.empty()) {
    throw Error(
        "a shard has too few points for --summary-out or --report-out; give them to `gfsim sweep merge`");
  }
}

void SweepResults::write(const sweep::Study& study, const sweep::Outcomes& outcomes,
                         const sweep::Criteria& criteria, const std::string& heading) {
  const sweep::Findings findings(study, outcomes, criteria);
  if (csv_ != nullptr) sweep::write_csv(study, outcomes, *csv_);
  if (summary_ != nullptr) summary_->write(sweep::report_json(findings));
  if (report_ != nullptr) sweep::write_report_html(findings, *report_);
  outputs_->commit(heading + sweep::report_text(findings));
}

void SweepResults::write_shard(const sweep::Study& study, const sweep::Outcomes& outcomes, sweep::Shard shard,
                               const std::string& identity) {
  sweep::write_shard(study, outcomes, shard, identity, *csv_);
  outputs_->commit("shard " + shard.text() + " of " + sweep::tally(study, outcomes) +
                   "\nJoin the shards with `gfsim sweep merge`.\n");
}

}  // namespace gfsim::cli
