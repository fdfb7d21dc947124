#include "oracle/rtl_check.h"

#include <algorithm>
#include <utility>

#include "backends/rtl/backend.h"
#include "backends/run/run.h"
#include "oracle/lockstep.h"

namespace gfsim::oracle {
namespace {

using OnCore = std::function<void(std::uint32_t core, Machine& machine)>;
// Runs the cores one after another, and announces each.
using Runner = std::function<void(const Backend& backend, const OnCore& on_core)>;

struct Tally {
  std::uint64_t transfers = 0;
  Time cycles = 0;
};

void count_transfers(Machine& machine, Tally& tally, const RtlCheckOptions& options) {
  constexpr std::uint64_t transfers_between_reports = 1024;
  for (std::size_t queue = 0; queue < machine.graph().queues.size(); ++queue) {
    for (const Transfer transfer : {Transfer::push, Transfer::pop}) {
      machine.watch(queue, transfer, [&tally, &options, earlier = tally.cycles](Time now, const Word*) {
        tally.cycles = earlier + now + 1;
        if (++tally.transfers % transfers_between_reports == 0 && options.on_progress)
          options.on_progress(tally.cycles);
      });
    }
  }
}

// Passes come in pairs, of a pattern and its inverse. The second pair has zeros and ones.
rtl::InitialState initial_state_of(std::uint64_t pass) {
  const std::uint64_t pair = (pass + 1) / 2;
  return {.seed = pair == 2 ? 0 : pair, .inverted = pass % 2 == 0};
}

Backend lockstep_for(std::uint64_t pass, const Backend& model, rtl::Options options) {
  options.initial_state = initial_state_of(pass);
  return lockstep_of(model, rtl::backend(model.graph, options), pass - 1);
}

// Recording slows RTL down, so it starts only once it is known which cycles matter.
void record_waves(const Backend& model, const Runner& run_on, const RtlCheckOptions& options,
                  RtlCheck& check) {
  TextSink* out = options.open_waves ? options.open_waves() : nullptr;
  if (out == nullptr) return;
  rtl::Options with_waves = options.rtl;
  if (std::exchange(with_waves.waves, true)) with_waves.on_note = nullptr;
  const Time cycle = check.divergence->cycle, from = cycle - std::min(cycle, options.wave_cycles);
  try {
    run_on(lockstep_for(check.passes, model, with_waves), [&](std::uint32_t core, Machine& machine) {
      if (core == check.core)
        rtl::record_waves(dynamic_cast<Lockstep&>(machine).rtl(), *out, from, cycle + 1);
    });
  } catch (const Diverged& again) {
    if (again.divergence.cycle == cycle) check.waves_from = from;
  }
}

void run_in_lockstep(const Backend& model, const Runner& run_on, const RtlCheckOptions& options,
                     RtlCheck& check) {
  check.queues = model.graph->queues.size();
  rtl::Options rtl = options.rtl;
  Tally tally;
  while (!check.divergence && check.passes < options.passes) {
    const Backend both = lockstep_for(++check.passes, model, rtl);
    rtl.on_note = nullptr;
    std::uint32_t running = 0;
    try {
      run_on(both, [&](std::uint32_t core, Machine& machine) {
        running = core;
        count_transfers(machine, tally, options);
      });
    } catch (const Diverged& diverged) {
      check.divergence = diverged.divergence;
      check.core = running;
      record_waves(model, run_on, options, check);
    } catch (const BadToken&) {
      // Under stalls, a graph whose tokens race may make one that both sides refuse alike.
      if (check.passes == 1) throw;
    }
    if (check.passes > 1) continue;
    check.build = both.info;
    check.transfers = tally.transfers;
    check.cycles = tally.cycles;
  }
}

// The position in its core's program of the instruction that a token stands for. In a run of retiring
// instructions, that is the first which only one side has, or else the first of all.
std::optional<std::uint64_t> position_of(const Layout& layout, const RtlDivergence& divergence,
                                         const std::vector<Word>& token,
                                         std::span<const Time> model_retirements) {
  if (token.empty()) return std::nullopt;
  if (const Field* index = layout.find("id")) return index->get(token.data());
  if (layout.find("count") == nullptr || model_retirements.empty()) return std::nullopt;
  const auto retired = static_cast<std::uint64_t>(
      std::ranges::count_if(model_retirements, [&](Time cycle) { return cycle < divergence.cycle; }));
  const auto count = std::ranges::find(divergence.fields, "count", &FieldDifference::field);
  return retired + (count != divergence.fields.end() ? std::min(count->model, count->rtl) : 0);
}

void name_instructions(const Graph& graph, const std::vector<pto::Record>& records,
                       const std::vector<Executed>& model_timeline, RtlCheck& check) {
  const RtlDivergence& divergence = *check.divergence;
  if (divergence.kind != RtlDivergence::Kind::transfer) return;
  const Layout& layout = graph.layout_of(graph.find_queue(divergence.subject));
  std::vector<Time> retirements;  // as in the plain run, which is the first pass
  const std::size_t last_stage = Outline(graph).stages.size() - 1;
  if (check.passes == 1)
    std::ranges::transform(model_timeline, std::back_inserter(retirements),
                           [&](const Executed& token) { return token.stamps[last_stage]; });
  for (std::size_t side = 0; side < 2; ++side) {
    const auto position = position_of(layout, divergence,
                                      side == 0 ? divergence.model_token : divergence.rtl_token, retirements);
    if (!position || *position >= records.size()) continue;
    const pto::Record& record = records[*position];
    check.instructions[side] = {*position, record.sequence, record.line, record.operation->opcode};
  }
}

// RTL notes no waits, so only an `id` field tells which instruction passes a stage.
bool stages_show_ids(const Graph& graph) {
  const auto has_id = [&](std::size_t queue) { return graph.layout_of(queue).find("id") != nullptr; };
  const Outline outline(graph);
  return std::ranges::all_of(outline.stages,
                             [&](const Outline::Stage& stage) {
                               return !stage.counted_by.empty() || std::ranges::all_of(stage.queues, has_id);
                             }) &&
         std::ranges::all_of(outline.lanes,
                             [&](const Outline::Lane& lane) { return lane.queue && has_id(*lane.queue); });
}

}  // namespace

std::string conditions_of_pass(std::uint64_t pass) {
  const auto [seed, inverted] = initial_state_of(pass);
  const char* pattern = seed == 0 ? (inverted ? "ones" : "zeros") : (inverted ? "inverted noise" : "noise");
  return std::string("registers that start as ") + pattern + (pass > 1 ? ", and stalled sinks" : "");
}

RtlCheck check_rtl(const Config& config, const Workload& workload, const RtlCheckOptions& options) {
  const Backend model = options.model(config.elaborate());
  const bool has_timestamps = workload.is_trace() && stages_show_ids(*model.graph);
  const auto run_on = [&](const Backend& backend, Timeline& timeline, const OnCore& on_core) {
    timeline.cores.clear();
    RunOptions run_options{.backend = [&](const FrozenGraph&) { return backend; },
                           .on_machine = on_core,
                           .until = options.until};
    if (has_timestamps) run_options.listeners = {&timeline};
    return run(config, workload, run_options);
  };

  RtlCheck check;
  Timeline of_model, of_rtl, of_stalled;
  // This also refuses bad input before the wait for a build.
  if (workload.is_trace())
    run_on(model, of_model, {});
  else
    workload.tokens(model.graph);
  run_in_lockstep(
      model,
      [&](const Backend& both, const OnCore& on_core) {
        const bool is_plain = check.passes == 1;
        RunResult result = run_on(both, is_plain ? of_rtl : of_stalled, on_core);
        if (is_plain) check.run = std::move(result);
      },
      options, check);
  if (!workload.is_trace() || !model.graph->description.cores.empty()) check.core.reset();
  if (check.divergence) check.run.reset();
  if (check.divergence && check.core) {
    name_instructions(*model.graph, workload.trace->blocks.at(*check.core), of_model.cores[*check.core],
                      check);
  } else if (has_timestamps && check.run && !check.run->deadlocked()) {
    const Subject subject(*check.run, workload.trace.get());
    check.comparison = compare(subject, observe(subject, of_rtl, "rtl"), observe(subject, of_model, "model"));
  }
  return check;
}

}  // namespace gfsim::oracle
