#include "topologies/davinci/description.h"

#include "topologies/davinci/engines.h"
#include "topologies/davinci/prices.h"
#include "topologies/davinci/what_ifs.h"

namespace gfsim::davinci {
namespace {

class CoreDescription {
 public:
  CoreDescription(const System& system, const Config& config)
      : system_(system), config_(config), all_(system.description()), core_(system.path("")) {
    if (!core_.empty()) core_.pop_back();
  }

  void describe() {
    if (all_.stages.empty()) describe_any_core();
    if (!core_.empty()) all_.cores.push_back({core_, {{"", system_.path("frontend.source")}}});
    all_.peak_macs_per_cycle += config_["cube_cost.macs_per_cycle_fp16"] * lanes_for(pto::Opcode::TMATMUL);
    all_.peak_bytes_per_cycle += config_["tma_cost.bandwidth_bytes_per_cycle"] * transfer_lanes();
    all_.clock_mhz = config_["clock.mhz"];
    add_to_stage("alloc", "frontend.fetched");
    add_to_stage("rename", "execute.renamed");
    add_to_stage("complete", "execute.completed");
    add_to_stage("retire", "retire.retired");
    label("retire.reorder.entries", "rob", "ROB full");
    all_.headline_gauges[system_.path("retire.reorder.entries")] = "ROB";
    label("execute.rename.tags", "tags", "tag pool empty");
    label("execute.rename.bytes", "tile_bytes", "tile storage full");
    all_.peak_gauges[system_.path("execute.rename.bytes")] = "peak_live_tile_bytes";
    if (latency(config_)) label("execute.engine.in_flight", "in_flight", "pipeline latency");
    if (config_.text("dispatch.policy") == "least_loaded") label_queue("execute.unloaded", "completion bus");
    for (const char* queue : {"frontend.fetched", "retire.allocated", "execute.renamed"})
      label_queue(queue, "front-end width");
    for (const char* queue : {"execute.completed", "execute.wakeup", "execute.done"})
      label_queue(queue, "completion bus");
    for (const char* queue : {"retire.hold", "retire.retired", "retire.released"})
      label_queue(queue, "pipeline latency");
    cause("frontend.source", "ROB full");
    cause("frontend.source:not_before", "issue_time in the trace");
    for (const char* block : {"retire.reorder", "execute.rename", "execute.route"})
      cause(block, "front-end width");
    cause("execute.engine:latency", "latency of a pipelined instruction: {kind}");
    cause("execute.issue", "window full: {kind}");
    for (const char* block : {"execute.engine", "execute.fork"}) cause(block, "completion bus");
    std::size_t number = 0;
    for (const EngineKind& kind : kinds_)
      for (std::uint64_t lane = 0; lane < kind.lanes; ++lane)
        describe_lane(kind.name, kind.name + std::to_string(lane), std::to_string(number++));
  }

 private:
  void describe_any_core() {
    all_.feed["semantics"] = config_.text("model.semantics");
    for (const pto::Opcode opcode : opcodes_with_tables(config_)) {
      const std::size_t kind = kind_that_runs(config_, kinds_, opcode);
      if (kind != static_cast<std::size_t>(pto::engine_of(opcode)))
        all_.feed["engine." + std::string(pto::name_of(opcode))] = std::to_string(kind);
    }
    all_.stages = {{"alloc", true, {}, "a"},           {"rename", false, {}, "n"},
                   {"dispatch", false, {}, "d"},       {"issue", false, {}, "i"},
                   {"start", true, {}, "X"},           {"complete", false, {}, "c"},
                   {"retire", false, {}, "R", "count"}};
    Description::Caveat flat{
        "flat_priced", "a flat price, the same for tiles of any size, so the cycles may be far off",
        R"(Cause: model.price_policy is "davincioo-v1"; "sized-v2" prices them by size)"};
    for (const pto::Opcode opcode : flat_priced_opcodes(config_))
      flat.opcodes.emplace_back(pto::name_of(opcode));
    all_.caveats.push_back(std::move(flat));
    all_.what_ifs = what_ifs(system_, config_);
  }

  std::uint64_t lanes_for(pto::Opcode opcode) const {
    return kinds_[kind_that_runs(config_, kinds_, opcode)].lanes;
  }

  std::uint64_t transfer_lanes() const {
    using enum pto::Opcode;
    const bool apart = kind_that_runs(config_, kinds_, TLOAD) != kind_that_runs(config_, kinds_, TSTORE);
    return lanes_for(TLOAD) + (apart ? lanes_for(TSTORE) : 0);
  }

  void describe_lane(const std::string& kind, const std::string& lane, const std::string& number) {
    const std::string full = "window full: " + kind;
    const std::string dispatched = "execute.dispatched." + lane, issued = "execute.issued." + lane;
    const std::string busy = "execute.engine.busy" + number, window = "execute.issue.window" + number;
    all_.lanes.push_back({system_.path(lane), kind, system_.path(busy), system_.path(window),
                          system_.path(dispatched), core_});
    add_to_stage("dispatch", dispatched);
    add_to_stage("issue", issued);
    add_to_stage("start", issued);
    all_.labels[system_.path(busy)] = system_.path("engine." + lane);
    label(window, "window." + lane, full);
    for (const std::string& queue : {dispatched, issued}) {
      label_queue(queue, "front-end width");
      cause(queue + ":full", full);
    }
  }

  void add_to_stage(std::string_view stage, const std::string& queue) {
    std::ranges::find(all_.stages, stage, &Description::Stage::name)->queues.push_back(system_.path(queue));
  }
  void cause(const std::string& subject, const std::string& name) {
    all_.causes[system_.path(subject)] = name;
  }
  void label(const std::string& subject, const std::string& name, const std::string& cause_name) {
    all_.labels[system_.path(subject)] = system_.path(name);
    cause(subject, cause_name);
  }
  void label_queue(const std::string& queue, const std::string& cause_name) {
    label(queue, queue.substr(queue.find('.') + 1), cause_name);
    if (queue.starts_with("execute.completed") || queue == "execute.done")
      cause(queue + ":latency", "pipeline latency");
  }

  const System& system_;
  const Config& config_;
  Description& all_;
  const std::vector<EngineKind> kinds_ = engine_kinds(config_);
  std::string core_;  // empty if the graph is this one core
};

}  // namespace

void describe_core(const System& system, const Config& config) { CoreDescription(system, config).describe(); }

}  // namespace gfsim::davinci
