// DavinciOO as a model, which every tool takes.
#pragma once

#include "sim/model.h"

namespace gfsim::davinci {

const ModelPtr& model();

}  // namespace gfsim::davinci
