#include "python/binding/binding.h"
#include "sim/kernel/block.h"
#include "support/resources.h"

PYBIND11_MODULE(_core, module) {
  using namespace gfsim;
  using namespace gfsim::python;
  module.attr("version") = version();
  module.def("set_resource_dir", set_resource_dir);
  module.def("set_interpreter", [](std::string path) { cli::python_interpreter() = std::move(path); });
  const auto& error = py::register_exception<Error>(module, "Error");
  py::register_exception<BadToken>(module, "BadToken", error.ptr());
  bind_catalog(module);
  bind_builder(module);
  bind_models(module);
  bind_commands(module);
  bind_pto(module);
}
