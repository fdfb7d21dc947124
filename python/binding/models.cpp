// Models, Python ones among them, and their configs.
#include "python/binding/binding.h"
#include "support/error.h"

namespace gfsim::python {
namespace {

std::shared_ptr<Model> python_model(std::string name, std::vector<KeySpec> keys, py::object elaborate) {
  const auto graph_of = [elaborate = share(std::move(elaborate))](const Config& config) {
    ByName<std::string> given;
    for (const Setting& setting : config.settings()) {
      if (config.given(setting.key)) given[setting.key] = setting.text;
    }
    FrozenGraph graph;
    with_python([&] { graph = (*elaborate)(given).cast<GraphHandle>().graph; });
    return graph;
  };
  return std::make_shared<Model>(Model{std::move(name), std::move(keys), graph_of});
}

Config config_with(const std::shared_ptr<Model>& model, const ByName<std::string>& given) {
  Config config(model);
  for (const auto& [key, text] : given) config.set_text(key, text);
  return config;
}

py::object value_of(const Config& config, std::string_view key) {
  const KeySpec& spec = config.spec_of(key);
  if (spec.type == KeySpec::Type::flag) return py::bool_(config[key] != 0);
  if (spec.type == KeySpec::Type::number && spec.decimals == 0) return py::int_(config[key]);
  return py::str(config.text(key));
}

std::vector<KeySpec> keys_with_defaults(const Config& config) {
  std::vector<KeySpec> keys = config.model().keys;
  for (KeySpec& key : keys) {
    if (!config.given(key.name)) continue;
    key.follows = nullptr;
    key.initial_text = config.text(key.name);
    if (key.type != KeySpec::Type::text) key.initial = config[key.name];
  }
  return keys;
}

}  // namespace

SharedObject share(py::object object) {
  return {new py::object(std::move(object)), [](py::object* held) {
            const py::gil_scoped_acquire gil;
            delete held;
          }};
}

void with_python(const std::function<void()>& call) {
  const py::gil_scoped_acquire gil;
  try {
    call();
  } catch (const py::error_already_set& raised) {
    if (!raised.matches(py::module_::import("gfsim._core").attr("Error"))) throw;
    throw Error(py::str(raised.value()).attr("encode")("utf-8", "surrogateescape").cast<std::string>());
  }
}

cli::ModelLoader model_loader(py::object loader) {
  return [loader = share(std::move(loader))](const std::string& name) {
    ModelPtr model;
    with_python([&] { model = (*loader)(py::bytes(name)).cast<std::shared_ptr<Model>>(); });
    return model;
  };
}

void bind_models(py::module_& module) {
  py::class_<KeySpec>(module, "KeySpec")
      .def_static("number", &KeySpec::number)
      .def_static("flag", &KeySpec::flag)
      .def_static("choice", &KeySpec::choice)
      .def_static("text", &KeySpec::text)
      .def_readonly("name", &KeySpec::name)
      .def_readwrite("initial", &KeySpec::initial);
  py::class_<Model, std::shared_ptr<Model>>(module, "Model").def(py::init(&python_model));
  py::class_<Config>(module, "Config")
      .def(py::init(&config_with))
      .def("value", value_of)
      .def("keys", keys_with_defaults);
  module.def("names_python_model", cli::names_python_model);
  module.def("python_model_path",
             [](const std::string& name) { return py::bytes(cli::python_model_path(name)); });
}

}  // namespace gfsim::python
