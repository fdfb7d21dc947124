// What `gfsim sweep` and `gfsim sweep merge` make of a finished sweep.
#pragma once

#include "cli/command.h"
#include "support/output.h"
#include "sweep/output/report.h"
#include "sweep/plan.h"

namespace gfsim::cli {

class SweepResults {
 public:
  Options options();
  // Lays the criteria over those of the plan, and opens the files.
  void open(sweep::Plan& plan);
  // A shard has rows alone; the rest comes when it is merged.
  void refuse_all_but_csv() const;
  const std::string& csv_path() const { return csv_path_; }

  void write(sweep::Results results, const sweep::Criteria& criteria, const std::string& heading);
  void write_shard(const sweep::Results& results, sweep::Shard shard, const std::string& identity);

 private:
  void write_best(const sweep::Findings& findings) const;

  std::string csv_path_, summary_path_, report_path_, best_path_, costs_path_, within_, budget_;
  std::vector<std::string> costs_, weights_;
  bool of_graph_ = false;
  std::optional<Outputs> outputs_;
  OutputFile *csv_ = nullptr, *summary_ = nullptr, *report_ = nullptr, *best_ = nullptr;
};

}  // namespace gfsim::cli
