// What `gfsim sweep` and `gfsim sweep merge` make of a finished sweep.
#pragma once

#include <functional>

#include "cli/command.h"
#include "support/output.h"
#include "sweep/plan.h"

namespace gfsim::cli {

class SweepResults {
 public:
  Options options();
  // Lays the costs and the margin over those of the plan, and opens the files.
  void open(sweep::Plan& plan);
  // A shard has rows alone; the rest comes when it is merged.
  void refuse_all_but_csv() const;
  const std::string& csv_path() const { return csv_path_; }

  void write(const sweep::Study& study, const sweep::Outcomes& outcomes, const sweep::Criteria& criteria,
             const std::string& heading);
  void write_shard(const sweep::Study& study, const sweep::Outcomes& outcomes, sweep::Shard shard,
                   const std::string& identity);

 private:
  std::string csv_path_, summary_path_, report_path_, costs_path_, within_;
  std::vector<std::string> costs_;
  std::optional<Outputs> outputs_;
  OutputFile *csv_ = nullptr, *summary_ = nullptr, *report_ = nullptr;
};

// Puts the option's name before the message of an Error from `action`.
void for_option(std::string_view name, const std::function<void()>& action);

}  // namespace gfsim::cli
