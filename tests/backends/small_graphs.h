// Graphs that compile quickly, and a cache of a test's own.
#pragma once

#include <cstdlib>

#include "blocks/catalog.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {

struct Scaling {
  Word gain = 3, offset = 1;  // a constant and a literal
  std::uint64_t stages = 2, width = 8;
};

// Values leave as value * gain + offset, stages + 2 cycles after they are offered.
inline void scaler(const System& system, const Scaling& scaling) {
  Layout layout("Sample");
  layout.add("value", scaling.width);
  const auto scale = [](auto token, auto gain, auto offset) {
    return token.with("value", token["value"] * gain + offset);
  };
  const auto scaled =
      compute(system, source(system, layout), scale, Var::constant("gain", scaling.gain), scaling.offset);
  sink(system, pipeline(system, scaled, {.stages = scaling.stages}));
}

inline FrozenGraph scaler_graph(const Scaling& scaling = {}) {
  const System system("scaler");
  scaler(system, scaling);
  return system.freeze();
}

// Sets an environment variable, or unsets it if the value is null, for as long as this lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    put(value);
  }
  ~ScopedVariable() { put(old_ ? old_->c_str() : nullptr); }
  ScopedVariable(const ScopedVariable&) = delete;

 private:
  void put(const char* value) const { value != nullptr ? setenv(name_, value, 1) : unsetenv(name_); }

  const char* name_;
  std::optional<std::string> old_;
};

struct OwnCache : Scratch {
  ScopedVariable variable{"GFSIM_CACHE_DIR", path("cache").c_str()};
};

}  // namespace gfsim::test
