#pragma once

#include "sweep/study.h"
#include "topologies/davinci/model.h"

namespace gfsim::test {

inline Config default_core() { return Config(davinci::model()); }

inline sweep::Space space_of(const std::vector<std::string>& assignments, sweep::Sample sample = {}) {
  std::vector<sweep::Axis> axes;
  axes.reserve(assignments.size());
  for (const std::string& assignment : assignments) axes.emplace_back(assignment, default_core());
  return sweep::Space(std::move(axes), sample);
}

}  // namespace gfsim::test
