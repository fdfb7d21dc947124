#include "reports/html/highlights.h"

#include <numeric>

namespace gfsim {

void Highlights::ByToken::count(std::uint32_t position) {
  if (std::size_t{position} + 1 >= starts_.size()) starts_.resize(2 * (std::size_t{position} + 1));
  ++starts_[position];
}

// Filling each token's share from its end leaves `starts_` at its start.
void Highlights::ByToken::arrange() {
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  items_.resize(starts_.back());
}

Highlights::Highlights(const analysis::RecordedRun& run)
    : run_(run), steps_(run.cores.size()), services_(run.cores.size()) {
  const std::vector<analysis::PathStep>& steps = run.path.steps;
  for (const analysis::PathStep& step : steps) steps_[step.core].count(step.position);
  for (ByToken& of_core : steps_) of_core.arrange();
  for (std::size_t i = steps.size(); i-- > 0;) steps_[steps[i].core].place(steps[i].position, i);

  for (std::size_t core = 0; core < run.cores.size(); ++core) {
    const std::vector<analysis::Service>& services = run.cores[core].services;
    for (const analysis::Service& service : services) services_[core].count(service.position);
    services_[core].arrange();
    for (std::size_t i = services.size(); i-- > 0;) services_[core].place(services[i].position, i);
  }
}

}  // namespace gfsim
