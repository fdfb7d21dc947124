// Looks for the point that the criteria would choose, without simulating them all.
#pragma once

#include "sweep/ranking/criteria.h"

namespace gfsim::sweep {

// Gives a point's outcome on each trace.
using Evaluate = std::function<Outcomes(const Point&)>;
using Visited = std::map<Point, Outcomes>;

// Evaluates at most as many points as the study's sample has, and none that is over the budget or has a value
// out of range. The same study and criteria give the same points.
Visited search(const Study& study, const Criteria& criteria, const Evaluate& evaluate);

}  // namespace gfsim::sweep
