#include "sweep/sweep.h"

namespace gfsim::sweep {

Findings sweep(const Plan& plan, const Config& base, std::vector<Input> inputs, const RunOptions& options) {
  const Study study = plan.study(base, names_of(inputs));
  const Criteria criteria = plan.criteria(study);
  for (const auto& notes : {plan.notes, criteria.check(study), study.notes()})
    std::ranges::for_each(notes, options.on_note);
  return {run(Simulator(study, std::move(inputs), options.threads), criteria, options), criteria};
}

}  // namespace gfsim::sweep
