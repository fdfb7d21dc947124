#include "topologies/examples/examples.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/nearest.h"
#include "topologies/examples/banked_memory.h"
#include "topologies/examples/clock_bridge.h"
#include "topologies/examples/first_pipeline.h"
#include "topologies/examples/shared_cache.h"
#include "topologies/examples/task_scheduler.h"
#include "topologies/examples/two_cores.h"

namespace gfsim::examples {
namespace {

struct Example {
  std::string_view name;
  void (*build)(const System&);
};

constexpr auto all_examples =
    std::to_array<Example>({{"first_pipeline", [](const System& system) { first_pipeline(system); }},
                            {"banked_memory", [](const System& system) { banked_memory(system); }},
                            {"clock_bridge", [](const System& system) { clock_bridge(system); }},
                            {"shared_cache", shared_cache},
                            {"task_scheduler", [](const System& system) { task_scheduler(system); }},
                            {"two_cores", [](const System& system) { two_cores(system); }}});

}  // namespace

std::vector<std::string> names() {
  std::vector<std::string> known;
  known.reserve(all_examples.size());
  for (const Example& example : all_examples) known.emplace_back(example.name);
  return known;
}

FrozenGraph elaborate(std::string_view name) {
  const auto* example = std::ranges::find(all_examples, name, &Example::name);
  if (example == all_examples.end()) {
    const std::vector<std::string> known = names();
    throw Error(
        fmt::format("there is no example '{}'{}", name, suggestion(name, {known.begin(), known.end()})));
  }
  const System system{std::string(name)};
  example->build(system);
  return system.freeze();
}

}  // namespace gfsim::examples
