#include "cli/sweep/sweep_results.h"

#include "sim/graph_json.h"
#include "sim/model.h"
#include "support/error.h"
#include "sweep/batch/shard.h"
#include "sweep/output/csv.h"

namespace gfsim::cli {

Options SweepResults::options() {
  return {
      {"--csv-out", &csv_path_, "FILE", "Write a row for each point on each trace"},
      {"--costs", &costs_path_, "FILE",
       "Costs per unit of config keys, as TOML or CSV; shows the Pareto front"},
      {"--cost", &costs_, "KEY=COST",
       "The same for one key, or for a product as in 'KEY*KEY=0.5'; may be repeated"},
      {"--budget", &budget_, "COST", "Name the fastest point that costs no more than this"},
      {"--within", &within_, "PERCENT", "Name the cheapest point this close to the best on every trace: 3%"},
      {"--weight", &weights_, "TRACE=WEIGHT",
       "How much a trace counts in the mean; 1 unless given; may be repeated"},
      {"--best-out", &best_path_, "FILE",
       "Write the point that is named, as a config or, with --graph, a graph"},
      {"--summary-out", &summary_path_, "FILE", "Write the analysis as JSON"},
      {"--report-out", &report_path_, "FILE", "Write the analysis as a page of plots that works offline"}};
}

void SweepResults::open(sweep::Plan& plan) {
  if (!costs_path_.empty()) plan.cost_files.emplace_back(plan.costs.size(), costs_path_);
  for (const std::string& cost : costs_) plan.costs.push_back({cost, "--cost"});
  for (const std::string& weight : weights_) plan.weights.push_back({weight, "--weight"});
  if (!within_.empty())
    sweep::Stated{within_, "--within"}.read_with([&](const std::string& text) { plan.within.emplace(text); });
  if (!budget_.empty()) plan.budget = sweep::parse_amount(budget_, "--budget");
  of_graph_ = !plan.graph_path.empty();
  outputs_.emplace(plan.files());
  csv_ = outputs_->open(csv_path_);
  summary_ = outputs_->open(summary_path_);
  report_ = outputs_->open(report_path_);
  best_ = outputs_->open(best_path_);
}

void SweepResults::refuse_all_but_csv() const {
  if (csv_path_.empty())
    throw Error("--shard needs --csv-out, for the file that `gfsim sweep merge` will read");
  if (!summary_path_.empty() || !report_path_.empty() || !best_path_.empty()) {
    throw Error(
        "a shard has too few points for --summary-out, --report-out or --best-out; give them to `gfsim sweep "
        "merge`");
  }
}

void SweepResults::write_best(const sweep::Findings& findings) const {
  const Config config = sweep::chosen_config(findings);
  // A merge knows only the keys of a graph.
  if (!of_graph_ || !config.model().elaborate)
    return best_->write("# Chosen by gfsim sweep. " + sweep::verdict(findings) + "\n\n" + config.to_toml());
  best_->write(to_json(*config.elaborate()) + "\n");
  if (!best_path_.ends_with(".json"))
    note(best_path_ + " is a graph, like the machine that was swept; run it with --graph");
}

void SweepResults::write(sweep::Results results, const sweep::Criteria& criteria,
                         const std::string& heading) {
  const sweep::Findings findings(std::move(results), criteria);
  std::ranges::for_each(sweep::warnings(findings), note);
  if (best_ != nullptr) write_best(findings);
  if (csv_ != nullptr) sweep::write_csv(findings, *csv_);
  if (summary_ != nullptr) summary_->write(sweep::report_json(findings));
  if (report_ != nullptr) sweep::write_report_html(findings, *report_);
  outputs_->commit(heading + sweep::report_text(findings));
}

void SweepResults::write_shard(const sweep::Results& results, sweep::Shard shard,
                               const std::string& identity) {
  std::ranges::for_each(sweep::warnings(results), note);
  sweep::write_shard(results, shard, identity, *csv_);
  outputs_->commit("shard " + shard.text() + " of " + sweep::tally(results.study, results.outcomes) +
                   "\nJoin the shards with `gfsim sweep merge`.\n");
}

}  // namespace gfsim::cli
