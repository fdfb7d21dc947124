// A limited number of DavinciOO cores, which share the Ascend model's L2 and HBM.
#pragma once

#include "sim/model.h"

namespace gfsim::davinci {

const ModelPtr& chip_model();

}  // namespace gfsim::davinci
