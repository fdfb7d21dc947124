#include "reports/html/highlights.h"

#include <algorithm>
#include <numeric>

namespace gfsim {

Highlights::Highlights(const RecordedRun& run, const CriticalPath* path) : path_(path) {
  if (path == nullptr) return;
  starts_.resize(run.cores[path->core].executed.size() + 1);
  causes_.reserve(path->steps.size());
  for (const PathStep& step : path->steps) {
    ++starts_[step.position];
    const auto cause = std::ranges::find(path->causes, step.cause, &CauseCycles::cause);
    causes_.push_back(static_cast<std::uint16_t>(cause - path->causes.begin()));
  }
  // A counting sort: filling each instruction's share from its end leaves `starts_` at its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  steps_.resize(path->steps.size());
  for (auto step = static_cast<std::uint32_t>(steps_.size()); step-- > 0;)
    steps_[--starts_[path->steps[step].position]] = step;
}

void Highlights::mark_changes(const Diff& diff, std::optional<std::uint32_t> InstructionChange::* side) {
  for (const InstructionChange& change : diff.changes) {
    const std::optional<std::uint32_t>& position = change.*side;
    if (!position) continue;
    std::vector<std::uint8_t>& marks = changes_[change.block];
    if (*position >= marks.size()) marks.resize(std::size_t{*position} + 1);
    marks[*position] = static_cast<std::uint8_t>(change.kind) + 1;
  }
}

}  // namespace gfsim
