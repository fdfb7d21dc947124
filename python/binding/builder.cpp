// Payloads, symbolic values, the builder and frozen graphs.
#include <pybind11/functional.h>

#include "backends/graph/file.h"
#include "blocks/compute/compute.h"
#include "blocks/fork/fork.h"
#include "python/binding/binding.h"
#include "sim/description_json.h"
#include "sim/graph_json.h"
#include "sim/outline.h"

namespace gfsim::python {
namespace {

void bind_values(py::module_& module) {
  py::class_<NamedField>(module, "Field")
      .def_readonly("name", &NamedField::name)
      .def_readonly("width", &NamedField::width)
      .def_readonly("count", &NamedField::count)
      .def_readonly("signed", &NamedField::is_signed);
  py::class_<Layout>(module, "Layout")
      .def(py::init<std::string>())
      .def("add", &Layout::add)
      .def("at", &Layout::at)
      .def("__eq__", &Layout::operator==)
      .def_property_readonly("name", &Layout::name)
      .def_property_readonly("fields", &Layout::fields, py::return_value_policy::copy);
  py::enum_<Op> ops(module, "Op");
  for (std::size_t op = 0; op < op_names.size(); ++op)
    ops.value(std::string(op_names[op]).c_str(), static_cast<Op>(op));
  py::class_<Var>(module, "Var")
      .def(py::init<Word>())
      .def_static("constant", py::overload_cast<std::string, Word>(&Var::constant))
      .def_static("constant", py::overload_cast<std::string, Word, Word, Word>(&Var::constant))
      .def_static("of", &Var::of, py::arg("op"), py::arg("a"), py::arg("b"), py::arg("c") = Var());
  py::class_<FieldValues>(module, "FieldValues")
      .def(py::init<Layout, bool>())
      .def("copy", [](const FieldValues& values) { return values; })
      .def("get", &FieldValues::get)
      .def("set", &FieldValues::set)
      .def_property_readonly("layout", &FieldValues::layout);
}

void bind_graph(py::module_& module) {
  py::class_<GraphHandle>(module, "Graph")
      .def_property_readonly("fingerprint", [](const GraphHandle& self) { return fingerprint(*self.graph); })
      .def("to_json", [](const GraphHandle& self) { return to_json(*self.graph); })
      .def("to_acir", [](const GraphHandle& self) { return to_acir(*self.graph); });
}

}  // namespace

void bind_builder(py::module_& module) {
  bind_values(module);
  bind_graph(module);
  using Number = std::optional<std::uint64_t>;
  py::class_<Wire>(module, "Wire")
      .def_property_readonly("name", &Wire::name)
      .def_property_readonly("layout", &Wire::layout, py::return_value_policy::copy)
      .def_property_readonly("rate", [](const Wire& wire) { return wire.shape().rate; })
      .def("change_shape",
           [](const Wire& wire, Number depth, Number latency, Number rate, std::optional<bool> refill) {
             wire.change_shape({depth, latency, rate, refill});
           })
      .def("set_name", &Wire::set_name)
      .def("set_free_name", &Wire::set_free_name)
      .def("join_to", &Wire::join_to);
  constexpr auto self = py::return_value_policy::reference;
  py::class_<BlockBuilder>(module, "BlockBuilder")
      .def_property_readonly("path", &BlockBuilder::path)
      .def("input", &BlockBuilder::input, self)
      .def("set",
           [](BlockBuilder& block, std::string_view param,
              const std::variant<std::uint64_t, std::string, std::vector<std::uint64_t>>& value) {
             std::visit([&](const auto& held) { block.set(param, held); }, value);
           })
      .def("set_expression", &BlockBuilder::set_expression, self)
      .def("set_function", computing::set_function)
      .def("set_count", &BlockBuilder::set_count, self)
      .def("set_payload", &BlockBuilder::set_payload, self)
      .def("set_rate", &BlockBuilder::set_rate, self)
      .def("build", [](BlockBuilder& block) { return block.build().groups; });
  py::class_<System>(module, "System")
      .def(py::init<std::string>())
      .def("scope", &System::scope)
      .def("clock", &System::clock)
      .def("add", &System::add)
      .def("add_unfed_queue", &System::add_unfed_queue)
      .def("fork_shared_queues", fork_shared_queues)
      .def("describe", [](const System& system,
                          std::string_view json) { system.description() = parse_description(json); })
      .def("freeze", [](const System& system) {
        GraphHandle frozen{system.freeze()};
        const Outline checked(*frozen.graph);
        return frozen;
      });
}

}  // namespace gfsim::python
