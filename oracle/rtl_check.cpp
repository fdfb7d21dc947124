#include "oracle/rtl_check.h"

#include <algorithm>
#include <utility>

#include "backends/graph/run.h"
#include "backends/rtl/backend.h"
#include "oracle/lockstep.h"
#include "topologies/davinci/legacy.h"
#include "topologies/davinci/run.h"

namespace gfsim::oracle {
namespace {

using OnCore = std::function<void(std::uint32_t core, Machine& machine)>;
// Runs the cores one after another, and announces each.
using Workload = std::function<void(const Backend& backend, const OnCore& on_core)>;

void count_transfers(Machine& machine, RtlCheck& check, const RtlCheckOptions& options) {
  constexpr std::uint64_t transfers_between_reports = 1024;
  for (std::size_t queue = 0; queue < check.queues; ++queue) {
    for (const Transfer transfer : {Transfer::push, Transfer::pop}) {
      machine.watch(queue, transfer, [&check, &options, earlier = check.cycles](Time now, const Word*) {
        check.cycles = earlier + now + 1;
        if (++check.transfers % transfers_between_reports == 0 && options.on_progress)
          options.on_progress(check.cycles);
      });
    }
  }
}

// Recording slows RTL down, so it starts only once it is known which cycles matter.
void record_waves(const Backend& model, const Workload& workload, const RtlCheckOptions& options,
                  RtlCheck& check) {
  TextSink* out = options.open_waves ? options.open_waves() : nullptr;
  if (out == nullptr) return;
  rtl::Options with_waves = options.rtl;
  if (std::exchange(with_waves.waves, true)) with_waves.on_note = nullptr;
  const Time cycle = check.divergence->cycle, from = cycle - std::min(cycle, options.wave_cycles);
  try {
    workload(lockstep_of(model, rtl::backend(model.graph, with_waves)),
             [&](std::uint32_t core, Machine& machine) {
               if (core == check.core)
                 rtl::record_waves(dynamic_cast<Lockstep&>(machine).rtl(), *out, from, cycle + 1);
             });
  } catch (const Diverged& again) {
    if (again.divergence.cycle == cycle) check.waves_from = from;
  }
}

void run_in_lockstep(const Backend& model, const Workload& workload, const RtlCheckOptions& options,
                     RtlCheck& check) {
  const Backend both = lockstep_of(model, rtl::backend(model.graph, options.rtl));
  check.build = both.info;
  check.queues = model.graph->queues.size();
  std::uint32_t running = 0;
  try {
    workload(both, [&](std::uint32_t core, Machine& machine) {
      running = core;
      count_transfers(machine, check, options);
    });
  } catch (const Diverged& diverged) {
    check.divergence = diverged.divergence;
    check.core = running;
    record_waves(model, workload, options, check);
  }
}

// The position in its core's program of the instruction that a token stands for. In a run of retiring
// instructions, that is the first which only one side has, or else the first of all.
std::optional<std::uint64_t> position_of(const Layout& layout, const RtlDivergence& divergence,
                                         const std::vector<Word>& token,
                                         const std::vector<davinci::Executed>& model_timeline) {
  if (token.empty()) return std::nullopt;
  if (const Field* index = layout.find("id")) return index->get(token.data());
  if (layout.find("count") == nullptr) return std::nullopt;
  const auto retired =
      static_cast<std::uint64_t>(std::ranges::count_if(model_timeline, [&](const auto& executed) {
        return executed[davinci::Stage::retire] < divergence.cycle;
      }));
  const auto count = std::ranges::find(divergence.fields, "count", &FieldDifference::field);
  return retired + (count != divergence.fields.end() ? std::min(count->model, count->rtl) : 0);
}

void name_instructions(const Graph& graph, const std::vector<pto::Record>& records,
                       const std::vector<davinci::Executed>& model_timeline, RtlCheck& check) {
  const RtlDivergence& divergence = *check.divergence;
  if (divergence.kind != RtlDivergence::Kind::transfer) return;
  const Layout& layout = graph.layout_of(graph.find_queue(divergence.subject));
  for (std::size_t side = 0; side < 2; ++side) {
    const auto position = position_of(
        layout, divergence, side == 0 ? divergence.model_token : divergence.rtl_token, model_timeline);
    if (!position || *position >= records.size()) continue;
    const pto::Record& record = records[*position];
    check.instructions[side] = {*position, record.sequence, record.line, record.operation->opcode};
  }
}

}  // namespace

RtlCheck check_rtl(const davinci::Config& config, const pto::Trace& trace, const RtlCheckOptions& options) {
  const auto horizon = static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
  const davinci::Program program = davinci::decode(trace, config.semantics(), horizon);
  const Backend model = options.model(davinci::elaborate(config));
  const auto run_on = [&](const Backend& backend, davinci::Timeline& timeline, const OnCore& on_core) {
    timeline.cores.clear();
    return davinci::run(config, program,
                        {.backend = [&](const FrozenGraph&) { return backend; },
                         .listeners = {&timeline},
                         .on_core = on_core});
  };

  RtlCheck check;
  davinci::Timeline of_model, of_rtl;
  run_on(model, of_model, {});
  run_in_lockstep(
      model, [&](const Backend& both, const OnCore& on_core) { check.run = run_on(both, of_rtl, on_core); },
      options, check);
  if (check.divergence && check.core) {
    name_instructions(*model.graph, trace.blocks.at(*check.core), of_model.cores[*check.core], check);
  } else if (check.run && check.run->deadlocked() == nullptr) {
    check.comparison = compare(trace, config, observe(of_rtl, "rtl"), observe(of_model, "model"));
  }
  return check;
}

RtlCheck check_rtl(const FrozenGraph& graph, const std::function<std::unique_ptr<TokenSupply>()>& open_tokens,
                   Time until, const RtlCheckOptions& options) {
  RtlCheck check;
  // Bad tokens are refused before the wait for a build.
  std::unique_ptr<TokenSupply> first = open_tokens();
  const Workload workload = [&](const Backend& both, const OnCore& on_core) {
    const std::unique_ptr<TokenSupply> tokens = first ? std::move(first) : open_tokens();
    if (!tokens) return;
    check.deadlock = run_graph(both, *tokens, {.on_machine = on_core, .until = until}).deadlock;
  };
  run_in_lockstep(options.model(graph), workload, options, check);
  check.core.reset();
  return check;
}

}  // namespace gfsim::oracle
