// The whole command line, for a program with models of its own.
#pragma once

#include "sim/model.h"

namespace gfsim::cli {

// Runs the command that the arguments name, and returns the exit status. The first of the program's own
// models is the default machine, and `[model] topology` picks among them and the shipped ones.
int main(int argc, char** argv, const std::vector<ModelPtr>& own_models = {});

}  // namespace gfsim::cli
