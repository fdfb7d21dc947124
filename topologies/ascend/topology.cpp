#include "topologies/ascend/topology.h"

#include <fmt/format.h>

#include "blocks/sequencer/sequencer.h"
#include "blocks/sink/sink.h"
#include "blocks/source/source.h"
#include "topologies/ascend/keys.h"
#include "topologies/ascend/memory.h"
#include "topologies/ascend/vector_prices.h"
#include "traces/feed/chip/vocabulary.h"

namespace gfsim::ascend {
namespace {

using pto::Pipe;
using pto::chip::Reason;
using TokenRole = pto::chip::Role;

// The feed fills these by name. Those that a price reads share few words.
struct Instruction : MemoryAccess {
  Instruction() : MemoryAccess("Instruction") {}

  NamedField role = add("role", 4), pipe = add("pipe", 3), opcode = add("opcode", 8);
  NamedField destination = add("destination", 4), element_bytes = add("element_bytes", 4);
  NamedField per_repeat = add("per_repeat", 16), fixed = add("fixed", 16);
  NamedField lane = add("lane", 4), reason = add("reason", 4), transfers = add("transfers", 1);
  NamedField tile_rows = add("tile_rows", 24), columns = add("columns", 24), ticket = add("ticket", 16);
  NamedField gate_count = add("gate_count", 32), await_count = add("await_count", 32);
  NamedField gate = add("gate", 16), await = add("await", 16), id = add("id", 32);
  NamedField posts = add("posts", 16, 3);
};

constexpr std::array cube_pipes{Pipe::s, Pipe::m, Pipe::mte1, Pipe::mte2, Pipe::mte3, Pipe::fix};
constexpr std::array vector_pipes{Pipe::s, Pipe::v, Pipe::mte2, Pipe::mte3};
constexpr Word transfers_per_cycle = 4, repeat_bytes = 256, fractal = 16;

// What `explain` calls a price, beside the feed's reasons for a wait.
constexpr Word missed_l2 = static_cast<Word>(Reason::count), launching = missed_l2 + 1;

std::span<const Pipe> pipes_of(std::size_t unit) {
  return unit == pto::chip::cube_unit ? std::span<const Pipe>(cube_pipes) : vector_pipes;
}

Var cycles_of_work(const Config& config) {
  const auto key = [&](const char* name) { return constant_of(config, name); };
  const Var pipe = Var::field("pipe"), rows = Var::field("rows"), row_bytes = Var::field("row_bytes");
  const Var bytes = rows * row_bytes, destination = Var::field("destination");

  // A cycle takes 32 bytes of each of Left's rows, or 16 in 32-bit types.
  const Var depth = ceil_div(row_bytes, select(Var::field("element_bytes") > 2, 16, 32));
  const Var product =
      key("cube.fixed_cycles") + ceil_div(rows, fractal) * ceil_div(Var::field("columns"), fractal) * depth;
  const Var to_l0 =
      key("mte1.fixed_cycles") + ceil_div(bytes, select(destination == pto::Memory::left,
                                                        key("mte1.left_bytes"), key("mte1.right_bytes")));
  const Var move = key("move.fixed_cycles") + ceil_div(bytes, key("move.bytes"));
  const Var repeats = rows * ceil_div(row_bytes, repeat_bytes);
  const Var scalar_reads =
      select(Var::field("opcode") == pto::Opcode::TROWEXPAND, Var::field("tile_rows"), 0);
  const Var fixed = Var::field("fixed");
  const Var vector = fixed - smaller(fixed, key("unit.vector_overlap_cycles")) +
                     ceil_div(repeats * Var::field("per_repeat"), price_scale) +
                     scalar_reads * key("unit.scalar_read_cycles");
  return select(
      pipe == Pipe::v, vector,
      select(pipe == Pipe::m, product, select(pipe == Pipe::mte1, to_l0, select(pipe == Pipe::s, 1, move))));
}

SequencerPrice price_within_core(const Config& config) {
  const Var role = Var::field("role"), launches = role == TokenRole::launch;
  const Var starts = launches | (role == TokenRole::start), signals = role == TokenRole::signal;
  const Var launch = launches * constant_of(config, "launch.included") * constant_of(config, "launch.cycles");
  return {.cycles = select(role == TokenRole::work, cycles_of_work(config), 1),
          .latency = launch + starts * constant_of(config, "launch.block_cycles") +
                     signals * constant_of(config, "unit.signal_cycles"),
          .reason = select(starts, launching,
                           select(signals, Reason::signal,
                                  select((role == TokenRole::set_flag) | (role == TokenRole::wait_flag),
                                         Reason::flag, 0)))};
}

SequencerPrice price_of_transfer(const Config& config) {
  const auto key = [&](const char* name) { return constant_of(config, name); };
  const Var on_fix = Var::field("pipe") == Pipe::fix;
  const Var load_latency = select(Var::field("destination") == pto::Memory::mat, key("mte2.cube_latency"),
                                  key("mte2.vector_latency"));
  const Var store_latency = select(on_fix, key("fix.latency"), key("mte3.latency")) + key("l2.store_cycles");
  return {
      .cycles = port_cycles(config, select(on_fix, key("fix.bytes"), key("mte3.bytes"))),
      .latency = select(Var::field("pipe") == Pipe::mte2, load_latency + miss_latency(config), store_latency),
      .reason = select(Var::field("awaits_hbm"), missed_l2, 0)};
}

void describe_feed(Description& description, const Config& config) {
  for (const std::size_t unit : {0U, 1U}) {
    for (const Pipe pipe : pipes_of(unit))
      description.feed[unit == 0 ? "cube_pipes" : "vector_pipes"] += fmt::format("{} ", pto::spelling(pipe));
  }
  description.feed["window"] = config.text("unit.window");
  const auto bytes = [&](std::string_view memory) {
    return config[fmt::format("memory.{}_kib", memory)] * 1024;
  };
  description.feed["memories"] = fmt::format("Vec {} Mat {} Left {} Right {} Acc {}", bytes("ub"),
                                             bytes("l1"), bytes("l0a"), bytes("l0b"), bytes("l0c"));
  describe_vector_prices(description, config);
}

void describe_causes(Description& description) {
  const auto name = [&](auto reason, const char* cause) {
    description.causes[fmt::format("pipes:{}", static_cast<Word>(reason))] = cause;
  };
  name(Reason::flag, "flag");
  name(Reason::buffer, "buffer in use by another pipe");
  name(Reason::barrier, "barrier");
  name(Reason::signal, "signal between cores");
  name(Reason::window, "window of unflagged instructions");
  name(Reason::start, "launch and block start");
  name(launching, "launch and block start");
  name(missed_l2, "L2 miss");
  description.causes["pipes:latency"] = "latency: {kind}";
  for (const char* queue : {"pipes.requests", "memory.l2_writes.out"})
    description.causes[queue] = "L2 look-up";
  description.causes["pipes.out"] = "dispatch";
  description.causes["pipes"] = "in-order pipe: {kind}";
  description.what_ifs.push_back({"twice the core groups", {{"chip.groups", 2}}});
  description.what_ifs.push_back({"twice the places before each pipe", {{"unit.queue", 2}}});
}

// Names the queue before each lane, and reports on those lanes that are pipes.
void describe_lanes(Description& description, const Streams<Instruction>& lanes) {
  std::size_t index = 0;
  for (const Description::Core& core : description.cores) {
    for (std::size_t unit = 0; unit < pto::chip::unit_count; ++unit) {
      const std::string_view unit_name = pto::spelling(pto::chip::unit_at(unit));
      const std::span<const Pipe> pipes = pipes_of(unit);
      for (std::size_t lane = 0; lane < pipes.size() + pto::chip::signal_lanes; ++lane, ++index) {
        const std::string pipe = lane < pipes.size() ? std::string(pto::spelling(pipes[lane]))
                                                     : fmt::format("signals{}", lane - pipes.size());
        const std::string name = fmt::format("{}_{}_{}", core.name, unit_name, pipe);
        const std::string queue = lanes[index].named(name + "_queue").name(),
                          gauge = fmt::format("pipes.busy{}", index);
        description.stages[1].queues.push_back(queue);
        description.labels[gauge] = name;
        description.causes[queue + ":full"] = "full queue before a pipe";
        description.causes[queue] = "dispatch";
        if (lane >= pipes.size()) continue;
        const std::string kind = fmt::format("{}_{}", unit == pto::chip::cube_unit ? "cube" : "vector", pipe);
        description.lanes.push_back(
            {.name = name, .kind = kind, .gauge = gauge, .queue = queue, .core = core.name});
      }
    }
  }
}

}  // namespace

void topology(const System& system, const Config& config) {
  Description& description = system.description();
  description.stages = {{"dispatch", true, {}, "D"}, {"start", true, {}, "X"}, {"complete", false, {}, "C"}};

  Streams<Instruction> units;
  std::vector<std::uint64_t> lanes;
  for (Word group = 0; group < config["chip.groups"]; ++group) {
    Description::Core& core =
        description.cores.emplace_back(Description::Core{fmt::format("group{}", group), {}});
    for (std::size_t unit = 0; unit < pto::chip::unit_count; ++unit) {
      const std::string name(pto::spelling(pto::chip::unit_at(unit)));
      const System scope = system.scope(core.name);
      units.push_back(source<Instruction>(scope, {.name = name}));
      core.sources[name] = scope.path(name);
      description.stages[0].queues.push_back(units.back().name());
      description.causes[units.back().name()] = "dispatch";
      lanes.push_back(pipes_of(unit).size() + pto::chip::signal_lanes);
    }
  }

  const Feedback<Instruction> answers = feedback<Instruction>(system, {}, transfers_per_cycle);
  const Sequenced<Instruction> pipes = sequencer(system, units,
                                                 {.name = "pipes",
                                                  .lanes = lanes,
                                                  .depth = config["unit.queue"],
                                                  .in_flight = 32,
                                                  .counters = units.size() * pto::chip::counters_per_unit,
                                                  .lane = &Instruction::lane,
                                                  .gate = &Instruction::gate,
                                                  .gate_count = &Instruction::gate_count,
                                                  .await = &Instruction::await,
                                                  .await_count = &Instruction::await_count,
                                                  .posts = &Instruction::posts,
                                                  .reason = &Instruction::reason,
                                                  .price = price_within_core(config),
                                                  .asks = &Instruction::transfers,
                                                  .ticket = &Instruction::ticket,
                                                  .answers = answers,
                                                  .answered_price = price_of_transfer(config)});
  std::optional<Wire> warming;
  if (config.text("l2.start") == "warm") {
    warming = source<Instruction>(system, {.name = "warming", .rate = transfers_per_cycle});
    description.feed["warm_up"] = "warming";
  }
  answers.connect(
      answers.like(memory_system(system.scope("memory"), config, pipes.requests.value(), warming)));
  description.stages[2].queues = {pipes.completed.name()};
  sink(system, pipes.completed);

  description.peak_macs_per_cycle = config["chip.groups"] * fractal * fractal * fractal;
  describe_lanes(description, pipes.lanes);
  describe_feed(description, config);
  describe_causes(description);
}

}  // namespace gfsim::ascend
