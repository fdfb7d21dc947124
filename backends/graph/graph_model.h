#pragma once

#include "sim/model.h"

namespace gfsim {

// A frozen graph as a model, whose keys are its constants and the sizes of its blocks and queues.
ModelPtr graph_model(FrozenGraph graph);

}  // namespace gfsim
