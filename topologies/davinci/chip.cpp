#include "topologies/davinci/chip.h"

#include <fmt/format.h>

#include "blocks/compute/compute.h"
#include "blocks/engine/engine.h"
#include "blocks/merge/merge.h"
#include "blocks/route/route.h"
#include "blocks/source/source.h"
#include "topologies/ascend/memory.h"
#include "topologies/davinci/model.h"
#include "topologies/davinci/topology.h"

namespace gfsim::davinci {
namespace {

constexpr std::uint64_t max_cores = 48, transfers_per_cycle = 4;

PtoInst instruction_on_chip(const Config& config) {
  PtoInst instruction(config);
  instruction.add("transfers", 1);
  instruction.add("home", std::bit_width(max_cores));
  const ascend::MemoryAccess access;
  for (const NamedField& field : access.fields()) instruction.add(field.name, field.width);
  return instruction;
}

struct MemoryPorts {
  Streams<PtoInst> requests;
  std::vector<Feedback<PtoInst>> answers;
};

// Of what has left a core's engines, loads and stores go to the memory system, and complete when they are
// back.
Stream<PtoInst> wait_for_memory(const System& scope, const Config& config, const Stream<PtoInst>& executed,
                                MemoryPorts& ports) {
  const Word core = ports.requests.size();
  // Its layout has the ROB's ticket, which the payload lacks.
  const Stream<PtoInst> answers =
      ports.answers.emplace_back(scope.add_unfed_queue(executed.layout(), 1), executed.payload());
  const Streams<PtoInst> ways = route(scope, executed, {.name = "to_memory", .by = "transfers"});
  const std::uint64_t lanes = executed.shape().rate;
  const auto on_chip = ways[0].via({.depth = lanes, .latency = 0, .rate = lanes}).named("on_chip");
  const auto outgoing = ways[1].via({.depth = lanes, .latency = 0, .rate = lanes}).named("outgoing");
  const auto sign = [](auto token, auto home) { return token.with("home", home); };
  ports.requests.push_back(compute(scope, outgoing, {.name = "sign"}, sign, Var(core)).named("requests"));

  const auto arrived =
      engine(scope, answers,
             {.name = "arrive", .latency = ascend::miss_latency(config), .in_flight = config["rob.entries"]})
          .via({.depth = lanes, .latency = 0, .rate = lanes})
          .named("arrived");
  auto& causes = scope.description().causes;
  causes[scope.path("arrive")] = "L2 miss";
  for (const char* part :
       {"to_memory", "on_chip", "outgoing", "sign", "requests", "arrive.busy0", "arrived", "join"})
    causes[scope.path(part)] = "way to memory";
  return merge(scope, {arrived, on_chip}, {.name = "join", .policy = Arbitration::priority, .rate = lanes});
}

void build_chip(const System& system, const Config& config) {
  const PtoInst instruction = instruction_on_chip(config);
  const System memory = system.scope("memory");
  const std::uint64_t cores = config["chip.groups"];
  MemoryPorts ports;
  const Detour detour = [&](const System& scope, const Stream<PtoInst>& executed) {
    return wait_for_memory(scope, config, executed, ports);
  };
  for (Word core = 0; core < cores; ++core)
    build_core_with(system.scope(fmt::format("core{}", core)), config, instruction, detour);

  std::optional<Wire> warming;
  if (config.text("l2.start") == "warm") {
    warming = source(system, ports.requests[0].layout(), {.name = "warming", .rate = transfers_per_cycle});
    system.description().feed["warm_up"] = "warming";
  }
  const auto accesses =
      merge(memory, ports.requests, {.name = "from_cores", .rate = transfers_per_cycle}).via({.latency = 0});
  const auto served = accesses.like(ascend::memory_system(memory, config, accesses, warming));
  system.description().causes[served.name()] = "way to memory";
  const Streams<PtoInst> answers =
      route(memory, served, {.name = "to_cores", .by = "home", .outputs = cores});
  for (Word core = 0; core < cores; ++core)
    ports.answers[core].connect(answers[core].via({.depth = transfers_per_cycle, .latency = 0, .rate = 1}));

  Description& description = system.description();
  for (const char* part : {"from_cores", "to_cores"}) description.causes[memory.path(part)] = "way to memory";
  description.what_ifs.push_back({"twice the cores", {{"chip.groups", 2}}});
  std::erase_if(description.what_ifs, [](const Description::WhatIf& what_if) {
    return what_if.changes[0].key.starts_with("port.");
  });
}

Model make_chip_model() {
  Model chip = *model();
  chip.name = "davinci-chip";
  std::erase_if(chip.keys, [](const KeySpec& key) { return key.name == "clock.mhz"; });
  chip.keys.push_back(
      KeySpec::number("chip.groups", 24, 1, max_cores, "Cores. A further block waits until one is free"));
  for (KeySpec& key : ascend::memory_keys()) chip.keys.push_back(std::move(key));
  chip.elaborate = [](const Config& config) {
    const System system("davinci_chip");
    build_chip(system, config);
    return system.freeze();
  };
  chip.why_unused = [](const Config& config, std::string_view key) {
    if (key.starts_with("port.") && key != "port.narrow_row_bytes")
      return std::string("a DavinciOO core's port is its TMA, which tma_cost prices");
    return model()->why_unused(config, key);
  };
  return chip;
}

}  // namespace

const ModelPtr& chip_model() {
  static const ModelPtr chip = std::make_shared<const Model>(make_chip_model());
  return chip;
}

}  // namespace gfsim::davinci
