// Models that are written in Python. Only a command line that Python hosts can load one.
#pragma once

#include <functional>

#include "sim/model.h"

namespace gfsim::cli {

using ModelLoader = std::function<ModelPtr(const std::string& name)>;

// "core.py", "core.py:name", or "<name>" for an object of the Python that hosts the command.
bool names_python_model(std::string_view name);
// Its file, local or shipped; an object has only its name.
std::string python_model_path(const std::string& name);

// The loader of the command that is running.
ModelLoader& python_loader();

// The Python that hosts the commands; empty if none does.
std::string& python_interpreter();
// The words that start this program again.
std::vector<std::string> own_command();

// Replaces this process by `python -m gfsim` with the same arguments.
[[noreturn]] void pass_on_to_python(const std::vector<std::string>& arguments);

}  // namespace gfsim::cli
