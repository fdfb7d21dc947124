// Two out-of-order cores with DavinciOO's prices, which share one port for their loads and stores. Each block
// of a trace goes to the core that is free first.
#pragma once

#include "blocks/catalog.h"
#include "topologies/davinci/model.h"
#include "topologies/davinci/payload.h"
#include "topologies/davinci/prices.h"

namespace gfsim::examples {

// The feed fills the fields that it knows by name, and leaves `home` to us.
struct Inst : davinci::PtoInst {
  using PtoInst::PtoInst;
  NamedField home = add("home", 1);
};

inline void two_cores(const System& system, const Config& config = Config(davinci::model())) {
  const Inst inst(config);
  const Var price = davinci::price(config);
  const auto at_once = [](const auto& queue, Word n) {
    return queue.via({.depth = n, .latency = 0, .rate = n});
  };
  Description& about = system.description();
  about.stages = {
      {"alloc", true}, {"start", true, {}, "X"}, {"complete"}, {"retire", false, {}, "R", "count"}};
  const auto execute_on = [&](const System& scope, const std::string& name, const Stream<Inst>& ready) {
    auto completed = engine(scope, Streams<Inst>{ready}, {.name = name, .price = price});
    about.stages[1].queues.push_back(ready.name());
    about.stages[2].queues.push_back(completed.name());
    return completed;
  };

  Streams<Inst> requests;
  const std::array answers{feedback(system, inst), feedback(system, inst)};
  for (Word home = 0; home < 2; ++home) {
    const System core = system.scope("core" + std::to_string(home));
    const auto done = feedback(core, inst);
    const auto fetched = at_once(source(core, inst, {.not_before = &Inst::issue_time}), 4);
    const auto rob = reorder_in_runs(
        core, fetched, done,
        {.entries = 64, .alloc_width = 4, .with_released = true, .entries_key = "rob.entries"});
    sink(core, rob.retired);
    // Scalar, vector and matrix work stays in the core. The fourth lane leads to the port.
    const auto execute = [&](const Streams<Inst>& lanes) {
      requests.push_back(
          compute(core, lanes[3], [](auto token, auto n) { return token.with(&Inst::home, n); }, home));
      const Streams<Inst> results{execute_on(core, "scalar", lanes[0]), execute_on(core, "vec", lanes[1]),
                                  execute_on(core, "cube", lanes[2]), answers[home]};
      return at_once(merge(core, results), 1);
    };
    const OutOfOrderOptions<Inst> back_end{&Inst::engine, {{"scalar"}, {"vec"}, {"cube"}, {"tma"}},
                                           &Inst::reads,  &Inst::writes,
                                           &Inst::after,  config["rename.tile_tags"]};
    done.connect(schedule(core, at_once(rob.allocated, 4), *rob.released, back_end, execute));

    about.cores.push_back({"core" + std::to_string(home), {{"", core.path("source")}}});
    about.stages[0].queues.push_back(fetched.name());
    about.stages[3].queues.push_back(rob.retired.name());
  }

  // The port serves the cores by turns, and sends each answer home.
  const auto moved = execute_on(system, "tma", at_once(merge(system, requests), 1));
  const Streams<Inst> sorted = route(system, moved, {.by = &Inst::home, .outputs = 2});
  for (std::size_t home = 0; home < 2; ++home) answers[home].connect(at_once(sorted[home], 1));
}

}  // namespace gfsim::examples
