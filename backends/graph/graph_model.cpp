#include "backends/graph/graph_model.h"

#include "sim/freeze/resize.h"

namespace gfsim {

ModelPtr graph_model(FrozenGraph graph) {
  Model model{graph->name};
  for (GraphKey& key : keys_of(*graph)) {
    if (key.is_constant && key.range.min == 0 && key.range.max == 1) {
      model.keys.push_back(KeySpec::flag(std::move(key.name), key.value != 0, std::move(key.help)));
      continue;
    }
    model.keys.push_back({std::move(key.name),
                          key.choices.empty() ? KeySpec::Type::number : KeySpec::Type::choice, key.value,
                          key.range.min, key.range.max, std::move(key.choices), std::move(key.help)});
  }
  model.elaborate = [graph = std::move(graph)](const Config& config) {
    ByName<Word> changes;
    for (const KeySpec& key : config.model().keys) {
      if (config.given(key.name) && config[key.name] != key.initial) changes[key.name] = config[key.name];
    }
    return changes.empty() ? graph : resized(*graph, changes);
  };
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace gfsim
