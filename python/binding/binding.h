// The parts of the extension module gfsim._core. Users call the Python packages around it.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "sim/graph.h"

namespace gfsim::python {

namespace py = pybind11;

// pybind11 holds no pointers to const.
struct GraphHandle {
  FrozenGraph graph;
};

void bind_catalog(py::module_& module);
void bind_builder(py::module_& module);

}  // namespace gfsim::python
