// The BlockSpecs, which the functions of blocks are made from.
#include "blocks/catalog.h"

#include "python/binding/binding.h"

namespace gfsim::python {

void bind_catalog(py::module_& module) {
  py::class_<PortSpec>(module, "PortSpec")
      .def_readonly("name", &PortSpec::name)
      .def_readonly("min", &PortSpec::min)
      .def_readonly("max", &PortSpec::max)
      .def_readonly("help", &PortSpec::help)
      .def_property_readonly("is_output",
                             [](const PortSpec& port) { return port.direction == Direction::out; });
  py::enum_<ParamKind>(module, "ParamKind")
      .value("structural", ParamKind::structural)
      .value("policy", ParamKind::policy)
      .value("constant", ParamKind::constant)
      .value("list", ParamKind::list)
      .value("field", ParamKind::field)
      .value("expression", ParamKind::expression);
  py::class_<ParamSpec>(module, "ParamSpec")
      .def_readonly("name", &ParamSpec::name)
      .def_readonly("kind", &ParamSpec::kind)
      .def_readonly("min", &ParamSpec::min)
      .def_readonly("max", &ParamSpec::max)
      .def_readonly("initial", &ParamSpec::initial)
      .def_readonly("choices", &ParamSpec::choices)
      .def_readonly("port", &ParamSpec::port)
      .def_readonly("help", &ParamSpec::help)
      .def_readonly("derived", &ParamSpec::derived);
  py::class_<BlockSpec>(module, "BlockSpec")
      .def_readonly("kind", &BlockSpec::kind)
      .def_readonly("summary", &BlockSpec::summary)
      .def_readonly("timing", &BlockSpec::timing)
      .def_readonly("ports", &BlockSpec::ports)
      .def_readonly("params", &BlockSpec::params)
      .def_readonly("is_public", &BlockSpec::is_public);
  module.def("catalog", catalog, py::return_value_policy::reference);
}

}  // namespace gfsim::python
