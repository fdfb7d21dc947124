// The parts of the extension module gfsim._core. Users call the Python packages around it.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "cli/python_models.h"

namespace gfsim::python {

namespace py = pybind11;

// pybind11 holds no pointers to const.
struct GraphHandle {
  FrozenGraph graph;
};

// Text that may hold a file's name, which need not be UTF-8.
inline py::object decoded(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

// It is called, and the last hold on it dropped, on any thread.
using SharedObject = std::shared_ptr<py::object>;
SharedObject share(py::object object);
// For a thread that lacks the GIL. A gfsim.Error that `call` raises is thrown as an Error.
void with_python(const std::function<void()>& call);

// Python's `loader(name)` gives a _core.Model.
cli::ModelLoader model_loader(py::object loader);

void bind_models(py::module_& module);
void bind_commands(py::module_& module);
void bind_pto(py::module_& module);
void bind_catalog(py::module_& module);
void bind_builder(py::module_& module);

}  // namespace gfsim::python
