#include "topologies/davinci/description.h"

#include <fmt/format.h>

#include "topologies/davinci/prices.h"
#include "topologies/davinci/topology.h"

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
    all_.peak_macs_per_cycle += config_[Key::macs_fp16] * config_[Key::cube_count];
    all_.peak_bytes_per_cycle += config_[Key::tma_bandwidth] * config_[Key::tma_count];
    add_to_stage("alloc", "frontend.fetched");
    add_to_stage("rename", "execute.renamed");
    add_to_stage("complete", "execute.completed");
    add_to_stage("retire", "retire.retired");
    label("retire.reorder.entries", "rob", "ROB full");
    all_.headline_gauges[system_.path("retire.reorder.entries")] = "ROB";
    label("execute.rename.tags", "tags", "tag pool empty");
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
    cause("execute.issue", "window full: {kind}");
    for (const char* block : {"execute.engine", "execute.fork"}) cause(block, "completion bus");
    std::size_t number = 0;
    for (const Lane& lane : lanes_of(config_)) describe_lane(lane, std::to_string(number++));
  }

 private:
  void describe_any_core() {
    all_.feed["semantics"] = spec_of(Key::semantics).text(config_[Key::semantics]);
    all_.stages = {{"alloc", true, {}, "a"},           {"rename", false, {}, "n"},
                   {"dispatch", false, {}, "d"},       {"issue", false, {}, "i"},
                   {"start", true, {}, "X"},           {"complete", false, {}, "c"},
                   {"retire", false, {}, "R", "count"}};
    Description::Caveat flat{
        "flat_priced", "a flat price, the same for tiles of any size, so the cycles may be far off",
        R"(Cause: model.price_policy is "davincioo-v1"; "sized-v2" prices them by size)"};
    for (std::size_t opcode = 0; opcode < pto::opcodes.size(); ++opcode) {
      if (has_flat_price(config_, static_cast<pto::Opcode>(opcode)))
        flat.opcodes.emplace_back(pto::opcodes[opcode].name);
    }
    all_.caveats.push_back(std::move(flat));
    propose_what_ifs();
  }

  void describe_lane(const Lane& lane, const std::string& number) {
    const std::string kind(pto::name_of(lane.kind)), full = "window full: " + kind;
    const std::string dispatched = "execute.dispatched." + lane.name(),
                      issued = "execute.issued." + lane.name();
    const std::string busy = "execute.engine.busy" + number, window = "execute.issue.window" + number;
    all_.lanes.push_back({system_.path(lane.name()), kind, system_.path(busy), system_.path(window),
                          system_.path(dispatched), core_});
    add_to_stage("dispatch", dispatched);
    add_to_stage("issue", issued);
    add_to_stage("start", issued);
    all_.labels[system_.path(busy)] = system_.path("engine." + lane.name());
    label(window, "window." + lane.name(), full);
    for (const std::string& queue : {dispatched, issued}) {
      label_queue(queue, "front-end width");
      cause(queue + ":full", full);
    }
  }

  void propose_what_ifs() {
    const auto twice = [](Key key) { return Description::WhatIf::Change{std::string(spec_of(key).name), 2}; };
    const auto one_more = [](Key key) {
      return Description::WhatIf::Change{std::string(spec_of(key).name), 1, 1};
    };
    std::vector<Description::WhatIf>& list = all_.what_ifs;
    for (std::size_t kind = 0; kind < lane_count_keys.size(); ++kind) {
      const std::string name(pto::engine_names[kind]);
      list.push_back({"another " + name + " engine", {one_more(lane_count_keys[kind])}, name});
    }
    // `width` reaches only the widths that were not given.
    Description::WhatIf wider{"twice the front-end width"};
    for (const Key width : width_keys) {
      if (config_.given(width)) wider.changes.push_back(twice(width));
    }
    if (wider.changes.size() < width_keys.size())
      wider.changes.insert(wider.changes.begin(), twice(Key::width));
    list.push_back(wider);
    list.push_back({"twice the ROB", {twice(Key::rob_entries)}});
    list.push_back({"twice the issue windows", {twice(Key::window_entries)}});
    list.push_back({"twice the ROB and the windows", {twice(Key::rob_entries), twice(Key::window_entries)}});
    list.push_back({.description = "twice the tags",
                    .changes = {twice(Key::tile_tags)},
                    .if_waited_on = system_.path("execute.rename.tags")});
    list.push_back({"twice the TMA bandwidth", {twice(Key::tma_bandwidth)}, "tma", true});
    list.push_back({"twice the vector bandwidth", {twice(Key::fast_bandwidth)}, "vec", true});
    list.push_back({"twice the slow vector bandwidth", {twice(Key::slow_bandwidth)}, "vec", true});
    list.push_back({"twice the cube's input bandwidth", {twice(Key::cube_bandwidth)}, "cube", true});
    list.push_back({"reading B overlaps the product", {one_more(Key::overlap_mode)}, "cube", true});
    for (const Key macs :
         {Key::macs_fp32, Key::macs_fp16, Key::macs_bf16, Key::macs_fp8, Key::macs_int8, Key::macs_fp4}) {
      const std::string_view name = spec_of(macs).name;
      list.push_back({fmt::format("twice the cube's {} rate", name.substr(name.rfind('_') + 1)),
                      {twice(macs)},
                      "cube",
                      true});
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
  std::string core_;  // empty if the graph is this one core
};

}  // namespace

void describe_core(const System& system, const Config& config) { CoreDescription(system, config).describe(); }

}  // namespace gfsim::davinci
