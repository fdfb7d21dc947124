#include "topologies/davinci/what_ifs.h"

#include <fmt/format.h>

#include <algorithm>

#include "topologies/davinci/engines.h"
#include "topologies/davinci/model.h"

namespace gfsim::davinci {
namespace {

using WhatIfs = std::vector<Description::WhatIf>;
using Change = Description::WhatIf::Change;

// A change that leaves its key as it is, or takes it out of its range, is not simulated.
Change twice(std::string_view key) { return {std::string(key), 2}; }
Change one_more(std::string_view key) { return {std::string(key), 1, 1}; }
Change set_to(std::string_view key, Word value) { return {std::string(key), 0, value}; }

void add_lane_changes(const Config& config, WhatIfs& list) {
  const std::vector<EngineKind> kinds = engine_kinds(config);
  for (const EngineKind& kind : kinds)
    list.push_back({"another " + kind.name + " engine", {one_more(kind.count_key)}, kind.name});
  if (std::ranges::any_of(kinds, [](const EngineKind& kind) { return kind.lanes > 1; }))
    list.push_back({"dispatch to the least loaded lane", {one_more("dispatch.policy")}});
  list.push_back({"out-of-order issue", {set_to("issue_queue.policy", 0)}});
  list.push_back({"another completion bus", {one_more("completion.buses")}});
}

void add_size_changes(const System& core, const Config& config, WhatIfs& list) {
  // `width` reaches only the widths that were not given.
  Description::WhatIf wider{"twice the front-end width"};
  for (const std::string_view width : stage_width_keys)
    if (config.given(width)) wider.changes.push_back(twice(width));
  if (wider.changes.size() < stage_width_keys.size())
    wider.changes.insert(wider.changes.begin(), twice("frontend_width.width"));
  list.push_back(wider);
  list.push_back({"twice the ROB", {twice("rob.entries")}});
  list.push_back({"twice the issue windows", {twice("issue_queue.entries")}});
  list.push_back({"twice the ROB and the windows", {twice("rob.entries"), twice("issue_queue.entries")}});
  list.push_back({"twice the retire width", {twice("rob.retire_width")}});
  list.push_back({"twice the tile storage", {twice("rename.tile_bytes")}});
  list.push_back({.description = "twice the tags",
                  .changes = {twice("rename.tile_tags")},
                  .if_waited_on = core.path("execute.rename.tags")});
}

void add_price_changes(const Config& config, WhatIfs& list) {
  const auto cheaper = [&](std::string description, Change change) {
    list.push_back(
        {.description = std::move(description), .changes = {std::move(change)}, .changes_prices = true});
  };
  cheaper("twice the TMA bandwidth", twice("tma_cost.bandwidth_bytes_per_cycle"));
  cheaper("twice the vector bandwidth", twice("vec_cost.fast_bandwidth_bytes_per_cycle"));
  cheaper("twice the slow vector bandwidth", twice("vec_cost.slow_bandwidth_bytes_per_cycle"));
  cheaper("twice the cube's input bandwidth", twice("cube_cost.input_bandwidth_bytes_per_cycle"));
  cheaper("reading B overlaps the product", one_more("cube_cost.overlap_mode"));
  for (const std::string_view dtype : {"fp32", "fp16", "bf16", "fp8", "int8", "fp4"})
    cheaper(fmt::format("twice the cube's {} rate", dtype),
            twice(fmt::format("cube_cost.macs_per_cycle_{}", dtype)));
  for (const pto::Opcode opcode : opcodes_with_tables(config)) {
    const std::string_view name = pto::name_of(opcode);
    cheaper(fmt::format("twice the bandwidth of {}", name), twice(opcode_key(opcode, "bytes_per_cycle")));
    for (const std::string_view member : {"cycles", "latency"}) {
      const std::string key = opcode_key(opcode, member);
      cheaper(fmt::format("half the {} of {}", member, name), set_to(key, config[key] / 2));
    }
  }
}

}  // namespace

std::vector<Description::WhatIf> what_ifs(const System& core, const Config& config) {
  WhatIfs list;
  add_lane_changes(config, list);
  add_size_changes(core, config, list);
  add_price_changes(config, list);
  return list;
}

}  // namespace gfsim::davinci
