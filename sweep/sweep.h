// A whole sweep in one call, for programs.
//
//   Plan plan{.axes = {{"rob.entries=16..256:x2"}}, .costs = {{"rob.entries=0.5"}}, .budget = 40};
//   const Findings findings = sweep(plan, config, {Input::of_trace("gemm", "gemm.pto")});
//   print(report_text(findings));
#pragma once

#include "sweep/output/csv.h"
#include "sweep/output/report.h"
#include "sweep/plan.h"
#include "sweep/run.h"

namespace gfsim::sweep {

// The config and the inputs take the place of any that the plan names.
Findings sweep(const Plan& plan, const Config& base, std::vector<Input> inputs,
               const RunOptions& options = {});

}  // namespace gfsim::sweep
