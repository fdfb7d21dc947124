// A model is a machine with its sizes left open: config keys, and a function from their values to a graph.
#pragma once

#include <functional>

#include "sim/config.h"
#include "sim/payload/var.h"

namespace gfsim {

class System;

struct Model {
  std::string name;  // what `[model] topology` calls it
  std::vector<KeySpec> keys;
  std::function<FrozenGraph(const Config&)> elaborate;  // called from any thread
  // Optional. Why a key cannot affect a run of this config; empty if it can.
  std::function<std::string(const Config&, std::string_view key)> why_unused = {};
  // Optional. What the user should hear about a config, such as that it can be read in two ways.
  std::function<std::vector<std::string>(const Config&)> review = {};
};

// The value of a key, as a constant of the graph that has the key's name and range.
inline Var constant_of(const Config& config, std::string_view key) {
  const KeySpec& spec = config.spec_of(key);
  return Var::constant(std::string(key), config[key], spec.min, spec.max);
}

// The model of a topology function.
ModelPtr define_model(std::string name, std::vector<KeySpec> keys,
                      std::function<void(const System&, const Config&)> topology);

}  // namespace gfsim
