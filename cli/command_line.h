// The whole command line, for a program with models of its own.
#pragma once

#include "cli/command.h"
#include "cli/python_models.h"

namespace gfsim::cli {

// Runs the command that the arguments name, and returns the exit status. The first of the program's own
// models is the default machine, and `[model] topology` picks among them and the shipped ones.
int main(int argc, char** argv, const std::vector<ModelPtr>& own_models = {});

// The rest is for Python, whose arguments do not start with a program's name.
int main(const std::vector<std::string>& arguments, const ModelLoader& loader);
// The same, but a failure is thrown. One call runs at a time.
Exit execute(const std::vector<std::string>& arguments, const ModelLoader& loader);
// The same for a command that is not registered. The arguments are its options.
Exit execute(std::shared_ptr<Command> command, const std::vector<std::string>& arguments,
             const ModelLoader& loader);

}  // namespace gfsim::cli
