// The same input, simulated again on slightly larger machines, and with parts of the kernel changed.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/explain.h"
#include "analysis/kernel_changes.h"
#include "analysis/verdict.h"
#include "support/threads/parallel.h"

namespace gfsim::analysis {
namespace {

using Proposal = Description::WhatIf;

// For a graph that names none: the sizes that the critical path waits for, and a small model's own keys.
std::vector<Proposal> default_proposals(const RecordedRun& run) {
  constexpr std::size_t few_keys = 16;
  std::vector<Proposal> proposals;
  const auto propose = [&](const std::string& key, bool changes_prices) {
    if (std::ranges::count(proposals, "twice " + key, &Proposal::description) == 0)
      proposals.push_back({"twice " + key, {{key, 2}}, "", changes_prices});
  };
  for (const auto& [cause, cycles] : run.path.causes) {
    const bool matters = cause.kind != Cause::Kind::latency && whole_percent(cycles, run.result.cycles) > 0;
    if (matters && proposals.size() < few_keys && run.config().find(cause.key) != nullptr)
      propose(cause.key, false);
  }
  const std::vector<Setting> settings = run.config().settings();
  const ByName<Word>& constants = run.result.graph->constants;
  for (const Setting& setting : settings) {
    if (setting.spec->type != KeySpec::Type::number) continue;
    const bool is_constant = constants.contains(setting.key);
    if (settings.size() <= few_keys || (is_constant && constants.size() <= few_keys)) {
      propose(setting.key, false);
    } else if (is_constant && run.result.of_trace) {
      propose(setting.key, true);
    }
  }
  return proposals;
}

// The dearest instruction of each opcode and dtype, with no data flow.
Workload dearest_instructions(const RecordedRun& run) {
  const std::shared_ptr<const pto::Program> whole = run.workload.program_for(*run.result.graph);
  std::map<std::pair<pto::Opcode, pto::DType>, std::pair<Time, pto::Instruction>> dearest;
  std::array<Time, pto::opcodes.size()> tried{};
  for (std::size_t core = 0; core < run.cores.size(); ++core) {
    for (std::size_t i = 0; i < run.cores[core].prices.size(); ++i) {
      const pto::Instruction& instruction = whole->cores[core].instructions[i];
      const Time price = run.cores[core].prices[i];
      const bool is_matrix = pto::engine_of(instruction.opcode) == pto::EngineKind::cube;
      if (std::exchange(tried[static_cast<std::size_t>(instruction.opcode)], price) == price && !is_matrix)
        continue;
      if (auto& known = dearest[{instruction.opcode, instruction.a_type}]; price > known.first)
        known = {price, instruction};
    }
  }
  const auto sample = std::make_shared<pto::Program>(pto::Program{whole->semantics, whole->horizon, {{}}});
  for (const auto& [kind, priced] : dearest) {
    pto::Instruction& instruction = sample->cores[0].instructions.emplace_back(priced.second);
    instruction.issue_time = instruction.distances = instruction.reads = instruction.writes = 0;
  }
  return {run.workload.name, nullptr, {sample}};
}

class Proposals {
 public:
  Proposals(const RecordedRun& run, const BackendChoice& backend) : run_(run), backend_(backend) {}

  // Empty if the change cannot be made, or cannot help.
  std::optional<Config> config_for(const Proposal& proposal, WhatIf& what_if) {
    if (!proposal.lane_kind.empty() && run_.result.utilization(proposal.lane_kind) == 0) return std::nullopt;
    if (!proposal.if_waited_on.empty() && !was_waited_on(proposal.if_waited_on)) return std::nullopt;
    Config config = run_.config();
    for (const auto& [key, times, plus] : proposal.changes) {
      const KeySpec* spec = config.find(key);
      if (spec == nullptr || spec->type == KeySpec::Type::text) return std::nullopt;
      const Word old = run_.config()[key];
      const Area value = Area{old} * times + plus;
      if (value == old || value < spec->min || value > spec->max) return std::nullopt;
      config.set(key, static_cast<Word>(value));
      what_if.set.push_back(fmt::format("{}={}", key, config.text(key)));
    }
    if (proposal.changes_prices && !lowers_a_price(config)) return std::nullopt;
    return config;
  }

  // Of the proposal that `config_for` took last.
  bool speeds_up(const Proposal& proposal, const std::string& kind) const {
    return proposal.changes_prices ? cheaper_kinds_.contains(kind) : proposal.lane_kind == kind;
  }

 private:
  bool was_waited_on(const std::string& gauge) const {
    const std::vector<GaugeNode>& gauges = run_.result.graph->gauges;
    const auto found = std::ranges::find(gauges, gauge, &GaugeNode::name);
    return found != gauges.end() && run_.waited_on[static_cast<std::size_t>(found - gauges.begin())];
  }

  // The prices of a core's units may depend on more than the instruction, so there every change is tried.
  bool lowers_a_price(const Config& config) {
    if (!run_.result.of_trace || run_.result.graph->description.has_units()) return true;
    if (!sample_) {
      sample_ = dearest_instructions(run_);
      sample_work_ = work_of(run_.config());
    }
    cheaper_kinds_.clear();
    for (const auto& [kind, cycles] : work_of(config)) {
      if (cycles < sample_work_[kind]) cheaper_kinds_.insert(kind);
    }
    return !cheaper_kinds_.empty();
  }

  // By the kind of lane.
  ByName<Time> work_of(const Config& config) const {
    Timeline timeline;
    const RunResult result = run(config, *sample_, {.backend = backend_, .listeners = {&timeline}});
    const std::size_t stage = result.outline->executing.value_or(0);
    ByName<Time> work;
    for (const Executed& token : timeline.cores[0]) {
      if (token.lane != no_lane && stage + 1 < result.outline->stages.size())
        work[result.outline->lanes[token.lane].kind] += token.stamps[stage + 1] - token.stamps[stage];
    }
    return work;
  }

  const RecordedRun& run_;
  const BackendChoice& backend_;
  std::optional<Workload> sample_;
  ByName<Time> sample_work_;
  std::set<std::string> cheaper_kinds_;
};

}  // namespace

void add_what_ifs(Explanation& explanation, const RecordedRun& run, const BackendChoice& backend, bool all) {
  constexpr std::uint64_t long_trace = 100'000;
  const Bounds& bounds = explanation.bounds;
  // On a chip, how long a lane works may depend on what the others do.
  const bool is_saturated = !all && run.result.records >= long_trace &&
                            run.result.graph->description.cores.empty() &&
                            whole_percent(bounds.engine, explanation.cycles) >= 99;
  const std::vector<Proposal>& named = run.result.graph->description.what_ifs;
  Proposals proposals(run, backend);
  std::vector<Config> configs;
  for (const Proposal& proposal : named.empty() ? default_proposals(run) : named) {
    WhatIf what_if{proposal.description};
    std::optional<Config> config = proposals.config_for(proposal, what_if);
    if (!config) continue;
    if (is_saturated && !named.empty() && !proposals.speeds_up(proposal, bounds.busiest_kind)) {
      ++explanation.what_ifs_left_out;
      continue;
    }
    explanation.what_ifs.push_back(std::move(what_if));
    configs.push_back(std::move(*config));
  }
  const std::vector<KernelChange> changes = propose_kernel_changes(run, explanation);
  for (const KernelChange& change : changes) explanation.kernel_what_ifs.push_back({change.description});

  const auto cycles_of = [&](const Config& config, const Workload& workload) {
    try {
      const RunResult result =
          gfsim::run(config, workload, {.backend = backend, .until = 64 * run.result.cycles});
      return result.status == Status::finished ? result.cycles : never;
    } catch (const Error&) {
      return never;  // such as a rate above its queue's depth: that is no machine
    }
  };
  parallel_for(configs.size() + changes.size(), [&](std::size_t i) {
    if (i < configs.size()) {
      explanation.what_ifs[i].cycles = cycles_of(configs[i], run.workload);
    } else {
      explanation.kernel_what_ifs[i - configs.size()].cycles =
          cycles_of(run.config(), changes[i - configs.size()].make());
    }
  });
  for (std::vector<WhatIf>* list : {&explanation.what_ifs, &explanation.kernel_what_ifs}) {
    std::erase_if(*list, [](const WhatIf& what_if) { return what_if.cycles == never; });
    std::ranges::stable_sort(*list, {}, &WhatIf::cycles);
  }
}

}  // namespace gfsim::analysis
