#include "analysis/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <utility>

#include "analysis/attribution.h"
#include "backends/choice.h"
#include "support/mix.h"
#include "traces/feed/packer.h"

namespace gfsim::analysis {
namespace {

// The runner may call its two sides at the same time, so they share nothing until the end.
class RunRecorder final : public Recorder, public RetireListener {
 public:
  void observe(RunOptions& options) {
    options.recorder = this;
    options.listeners.push_back(this);
    options.backend = [this, choose = options.backend](const FrozenGraph& graph) {
      graph_ = graph;
      waited_on_.resize(graph->gauges.size());
      return choose(graph);
    };
    // Growing by doubling would touch three times the memory, so the first core gets room for all.
    options.on_progress = [this, earlier = options.on_progress](std::uint64_t done, double fraction) {
      expected_ = pto::expected_records(done, fraction);
      if (earlier) earlier(done, fraction);
    };
  }

  RecordedRun finish(Workload workload, RunResult result) {
    RecordedRun run{std::move(workload), std::move(result)};
    for (const CoreResult& core : run.result.cores) cores_[core.block];
    for (auto& [block, core] : cores_) {
      core.block = block;
      core.executed = std::move(executed_[block]);
      complete(run, run.cores.emplace_back(std::move(core)));
    }
    run.waited_on = std::move(waited_on_);
    slowest_.busy.resize(run.outline().lanes.size());
    if (run.result.status == Status::finished && !run.cores.empty()) run.path = attribute(slowest_, run);
    return run;
  }

 private:
  void retired(std::uint32_t block, std::span<const Executed> tokens) override {
    if (executed_.empty()) executed_[block].reserve(expected_);
    std::vector<Executed>& all = executed_[block];
    for (const Executed& token : tokens) {
      if (token.position == all.size()) {
        all.push_back(token);
        continue;
      }
      // On a chip a block's units take turns, and a record may take several tokens.
      Executed unseen;
      unseen.stamps.fill(never);
      if (token.position > all.size()) all.resize(std::size_t{token.position} + 1, unseen);
      Executed& known = all[token.position];
      const Executed first = std::exchange(known, token);
      if (first.stamps[0] == never) continue;
      known.stamps[0] = first.stamps[0];
      if (token.lane == no_lane) known.lane = first.lane;
    }
  }

  RecordedCore& core_of(std::uint32_t block) {
    if (latest_ == nullptr || latest_->block != block) {
      latest_ = &cores_[block];
      latest_->block = block;
      if (cores_.size() == 1) latest_->services.reserve(expected_);
    }
    return *latest_;
  }

  void offered(std::uint32_t source, const Layout& layout, const Word* token) override {
    is_of_tokens_ = true;
    RecordedCore& core = core_of(source);
    core.layout = &layout;
    core.tokens.insert(core.tokens.end(), token, token + layout.words());
  }

  void served(TokenRef token, std::uint16_t lane, Time start, Time end) override {
    core_of(token.block).services.push_back({start, end, token.position, lane});
  }

  void woken(TokenRef token, TokenRef by) override {
    if (token.block != by.block) return;
    std::vector<std::uint32_t>& waited_for = core_of(token.block).waited_for;
    if (token.position >= waited_for.size())
      waited_for.resize(2 * std::size_t{token.position} + 1, no_position);
    waited_for[token.position] = by.position;
  }

  void ended(const Tracker& tracker, const EventLog& events, EventId last, Time cycles) override {
    for (std::size_t gauge = 0; gauge < waited_on_.size(); ++gauge)
      waited_on_[gauge] = waited_on_[gauge] || events.waited_on(gauge);
    if (cycles <= slowest_.cycles) return;
    slowest_ = {cycles};
    for (; last != 0; last = events[last].cause) {
      const Event& event = events[last];
      slowest_.links.push_back({event.time, tracker.token_of(event.token), event.wait, event.waited});
    }
    if (slowest_.links.empty()) return;
    const bool is_one_machine = is_of_tokens_ || !graph_->description.cores.empty();
    if (!is_one_machine) return add_busy_spans(cores_[slowest_.links[0].token.block]);
    for (const auto& [block, core] : cores_) add_busy_spans(core);
    for (std::vector<BusySpan>& spans : slowest_.busy) std::ranges::sort(spans, {}, &BusySpan::begin);
  }

  void add_busy_spans(const RecordedCore& core) {
    for (const Service& service : core.services) {
      if (service.lane >= slowest_.busy.size()) slowest_.busy.resize(service.lane + 1U);
      slowest_.busy[service.lane].push_back({service.start, service.end});
    }
  }

  void complete(const RecordedRun& run, RecordedCore& core) const {
    if (run.result.of_trace) {
      core.name = fmt::format("block {}", core.block);
      core.records = run.workload.trace->blocks.at(core.block);
      add_producers(run.workload, core);
    } else {
      core.name = graph_->blocks[run.outline().sources[core.block]].path;
    }
    const std::size_t tokens = std::max(core.records.size(), core.executed.size());
    core.waited_for.resize(tokens, no_position);
    core.prices.resize(tokens);
    for (const Service& service : core.services) core.prices[service.position] += service.end - service.start;
  }

  void add_producers(const Workload& workload, RecordedCore& core) const {
    const pto::FlowRequest request(*graph_);
    if (!request.reads_flow) return;
    const auto serves = [&](const auto& program) { return request.is_served_by(*program); };
    const auto program = std::ranges::find_if(workload.programs, serves);
    if (program == workload.programs.end()) return;
    const auto code = std::ranges::lower_bound((*program)->cores, core.block, {}, &pto::CoreProgram::block);
    core.producers = pto::producers_of(*code, request.horizon);
  }

  FrozenGraph graph_;
  std::atomic<std::size_t> expected_ = 0;
  std::map<std::uint32_t, std::vector<Executed>> executed_;
  std::map<std::uint32_t, RecordedCore> cores_;
  RecordedCore* latest_ = nullptr;
  bool is_of_tokens_ = false;
  std::vector<bool> waited_on_;
  EventChain slowest_;
};

RecordedRun record_on_providers(const Config& config, Workload workload, RunOptions options) {
  RunRecorder recorder;
  recorder.observe(options);
  RunResult result = run(config, workload, options);
  return recorder.finish(std::move(workload), std::move(result));
}

// What the RTL did in each queue and cycle, which is all that it shows.
Word run_for_digest(const std::function<void(const RunOptions&)>& run, RunOptions options) {
  Word digest = 0;
  options.observe([&digest](std::uint32_t block, Machine& machine) {
    for (std::size_t queue = 0; queue < machine.graph().queues.size(); ++queue) {
      for (const Transfer transfer : {Transfer::push, Transfer::pop}) {
        const Word place = mix(Word{block} << 32 | queue << 1 | static_cast<Word>(transfer));
        machine.watch(
            queue, transfer,
            [&digest, place, words = machine.graph().layout_of(queue).words()](Time now, const Word* token) {
              Word hash = mix(place ^ now);
              for (const Word word : std::span(token, words)) hash = mix(hash ^ word);
              digest += hash;
            });
      }
    }
  });
  run(options);
  return digest;
}

RecordedRun record_on_rtl(const Config& config, const Workload& workload, const RunOptions& options) {
  BackendInfo backend;
  RecordedRun recorded;
  const Word of_rtl = run_for_digest(
      [&](const RunOptions& observed) { backend = run(config, workload, observed).backend; },
      {.backend = options.backend, .on_machine = options.on_rtl_machine, .until = options.until});
  RunOptions on_providers = options;
  on_providers.backend = default_backend;
  if (of_rtl !=
      run_for_digest(
          [&](const RunOptions& observed) { recorded = record_on_providers(config, workload, observed); },
          on_providers)) {
    throw Error(
        "the RTL shows its transfers but not why tokens wait, and the model cannot speak for it, because "
        "their "
        "transfers differ; `gfsim compare --rtl` shows where");
  }
  recorded.result.backend = backend;
  return recorded;
}

// Asks for the back end once, since that may build it.
bool runs_rtl(const Config& config, RunOptions& options) {
  Backend backend = options.backend(config.elaborate());
  options.backend = [backend](const FrozenGraph&) { return backend; };
  return backend.info.name == "rtl";
}

}  // namespace

RecordedRun record(const Config& config, pto::Reader& reader, RunOptions options) {
  if (runs_rtl(config, options))
    return record(config, Workload::of_trace(std::make_shared<const pto::Trace>(pto::load_trace(reader))),
                  options);
  RunRecorder recorder;
  recorder.observe(options);
  Workload kept;
  RunResult result = run(config, reader, options, &kept);
  return recorder.finish(std::move(kept), std::move(result));
}

RecordedRun record(const Config& config, Workload workload, RunOptions options) {
  if (workload.is_trace()) {
    if (!workload.trace) throw std::invalid_argument("a recorded run needs the records of its trace");
    workload.prepare_for(*config.elaborate());
  }
  if (runs_rtl(config, options)) return record_on_rtl(config, workload, options);
  return record_on_providers(config, std::move(workload), std::move(options));
}

std::string source_of(const pto::Record& record, const std::string& trace_name) {
  const pto::Annotations* notes = record.annotations;
  std::string origin = notes != nullptr && !notes->source_file.empty()
                           ? fmt::format("{}:{}", notes->source_file, notes->source_line)
                           : "";
  if (record.program_line == 0) return origin;
  // A trace that was written from a program has the program's lines, but not its name.
  const std::string line =
      record.program_line == record.line
          ? fmt::format("{}:{}", std::filesystem::path(trace_name).filename().string(), record.program_line)
          : fmt::format("program line {}", record.program_line);
  return origin.empty() ? line : fmt::format("{} ({})", line, origin);
}

TokenName name_token(const RecordedRun& run, std::uint32_t core, std::uint32_t position) {
  const RecordedCore& own = run.cores[core];
  if (!run.result.of_trace) return {core, own.block, position, position, own.name};
  const pto::Record& record = own.records[position];
  return {core,
          own.block,
          position,
          record.sequence,
          std::string(pto::name_of(record.operation->opcode)),
          record.line,
          source_of(record, run.workload.name)};
}

}  // namespace gfsim::analysis
