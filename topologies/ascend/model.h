// The Ascend A2 and A3 chips as a model, which every tool takes.
#pragma once

#include "sim/model.h"

namespace gfsim::ascend {

const ModelPtr& model();

}  // namespace gfsim::ascend
