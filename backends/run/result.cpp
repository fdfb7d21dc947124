#include "backends/run/result.h"

#include <algorithm>

namespace gfsim {

const Occupancy& RunResult::occupancy_of(std::string_view label) const {
  const auto found = std::ranges::find(occupancy, label, &Occupancy::name);
  if (found == occupancy.end()) throw Error("nothing called '" + std::string(label) + "' was measured");
  return *found;
}

double RunResult::utilization(std::string_view kind) const {
  double sum = 0, lanes = 0;
  for (const Outline::Lane& lane : outline->lanes) {
    if (lane.kind != kind) continue;
    sum += occupancy[lane.gauge].mean;
    ++lanes;
  }
  return lanes == 0 ? 0 : sum / lanes;
}

std::vector<std::string> RunResult::warnings() const {
  std::vector<std::string> texts;
  for (const Caveat& caveat : caveats) {
    if (!caveat.text.empty()) texts.push_back(caveat.text);
  }
  return texts;
}

std::optional<double> RunResult::microseconds() const {
  const Word mhz = graph->description.clock_mhz;
  if (mhz == 0) return std::nullopt;
  return static_cast<double>(cycles) / static_cast<double>(mhz);
}

}  // namespace gfsim
