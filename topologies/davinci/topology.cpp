#include "topologies/davinci/topology.h"

#include "blocks/schedule/schedule.h"
#include "blocks/sink/sink.h"
#include "topologies/davinci/description.h"
#include "topologies/davinci/engines.h"
#include "topologies/davinci/model.h"
#include "topologies/davinci/payload.h"
#include "topologies/davinci/prices.h"

namespace gfsim::davinci {
namespace {

// A FIFO that a stage fills and the next one empties within a cycle.
QueueShape same_cycle(std::uint64_t width) { return {.depth = width, .latency = 0, .rate = width}; }

// A limit of 0 is none.
std::optional<std::uint64_t> limit(const Config& config, std::string_view key) {
  return config[key] == 0 ? std::nullopt : std::optional(config[key]);
}

OutOfOrderOptions<PtoInst> back_end(const Config& config) {
  std::vector<LaneGroup> groups;
  for (const EngineKind& kind : engine_kinds(config)) groups.push_back({kind.name, kind.lanes});
  return {.by = &PtoInst::engine,
          .groups = groups,
          .reads = &PtoInst::reads,
          .writes = &PtoInst::writes,
          .after = &PtoInst::after,
          .tags = config["rename.tile_tags"],
          .rename_width = config["frontend_width.rename_width"],
          .dispatch_width = config["frontend_width.dispatch_width"],
          .window = config["issue_queue.entries"],
          .buffers = lane_fifo_entries,
          .reuse = is_frozen(config) ? "cleared_on_admission" : "generation",
          .tags_key = "rename.tile_tags",
          .dispatch_policy = config.text("dispatch.policy") == "least_loaded" ? "least_loaded" : "rotating",
          .issue_policy = config.text("issue_queue.policy") == "in_order" ? "in_order" : "oldest",
          .buses = config["completion.buses"],
          .sizes = &PtoInst::write_bytes,
          .bytes = limit(config, "rename.tile_bytes").value_or(max_live_bytes),
          .bytes_key = "rename.tile_bytes",
          .window_key = "issue_queue.entries"};
}

// The engines share a FIFO of completed instructions, with a slot for each.
Stream<PtoInst> execute(const System& system, const Config& config, const Streams<PtoInst>& issued,
                        const Detour& detour) {
  const std::optional<Var> further = latency(config);
  const std::uint64_t in_flight = further ? config["rob.entries"] : default_in_flight;
  Stream<PtoInst> executed =
      engine(system, issued, {.price = price(config), .latency = further, .in_flight = in_flight});
  if (detour) executed = detour(system, executed.via(same_cycle(issued.size())).named("executed"));
  return executed.via({.depth = issued.size(), .rate = issued.size(), .refill = true}).named("completed");
}

}  // namespace

void build_core(const System& system, const Config& config) {
  build_core_with(system, config, PtoInst(config), {});
}

void build_core_with(const System& system, const Config& config, const PtoInst& instruction,
                     const Detour& detour) {
  const System frontend = system.scope("frontend"), retire = system.scope("retire"),
               back = system.scope("execute");
  const auto hold = feedback<Hold>(retire);
  const auto done = feedback(retire, instruction);

  const auto fetched =
      source(frontend, instruction, {.not_before = &PtoInst::issue_time, .hold = hold.named("hold")})
          .via(same_cycle(config["frontend_width.fetch_width"]))
          .named("fetched");
  const auto rob = reorder_in_runs(retire, fetched, done,
                                   {.entries = config["rob.entries"],
                                    .alloc_width = config["frontend_width.rob_alloc_width"],
                                    .fault = &PtoInst::fault,
                                    .with_released = true,
                                    .hold = hold,
                                    .entries_key = "rob.entries",
                                    .width = limit(config, "rob.retire_width")});
  sink(retire, rob.retired.via(same_cycle(1)).named("retired"));

  const auto allocated =
      rob.allocated.via(same_cycle(config["frontend_width.rob_issue_width"])).named("allocated");
  const auto released = rob.released->via(same_cycle(1)).named("released");
  done.connect(schedule(back, allocated, released, back_end(config), [&](const Streams<PtoInst>& issued) {
    return execute(back, config, issued, detour);
  }));
  describe_core(system, config);
}

}  // namespace gfsim::davinci
