#include "backends/run/run.h"

#include <algorithm>

#include "backends/graph/run.h"
#include "backends/run/chip.h"
#include "backends/run/core_copies.h"
#include "backends/run/shared_cores.h"
#include "support/threads/parallel.h"
#include "support/threads/pipeline.h"
#include "traces/feed/chip/vocabulary.h"

namespace gfsim {
namespace {

// Keeps what retires, so that listeners can work on it while simulation goes on.
class Retirements final : public RetireListener {
 public:
  void retired(std::uint32_t block, std::span<const Executed> tokens) override {
    tokens_.insert(tokens_.end(), tokens.begin(), tokens.end());
    if (runs_.empty() || runs_.back().first != block) runs_.emplace_back(block, 0);
    runs_.back().second += tokens.size();
  }

  void pass_on(std::span<RetireListener* const> listeners) {
    std::span<const Executed> rest = tokens_;
    for (const auto& [block, count] : runs_) {
      for (RetireListener* listener : listeners) listener->retired(block, rest.first(count));
      rest = rest.subspan(count);
    }
    tokens_.clear();
    runs_.clear();
  }

 private:
  std::vector<Executed> tokens_;
  std::vector<std::pair<std::uint32_t, std::size_t>> runs_;  // a block, and how many in a row are its
};

RunResult stream_on_copies(const FrozenGraph& graph, pto::Reader& reader, const RunOptions& options,
                           Workload* kept) {
  Retirements latest;
  RunOptions keeping = options;
  if (!options.listeners.empty()) keeping.listeners = {&latest};
  CoreCopies copies(options.backend(graph), reader.name(), keeping);

  // What is kept also serves a what-if that looks twice as far back.
  const pto::FlowRequest request(*graph);
  const auto program = std::make_shared<pto::Program>();
  program->semantics = request.semantics;
  program->horizon = kept != nullptr ? 2 * request.horizon : request.horizon;
  const auto trace = std::make_shared<pto::Trace>();
  pto::Decoder decoder(reader.name(), program->semantics, program->horizon);

  struct Slot {
    pto::Batch batch;
    double fraction_read = 0;
    pto::Program part;
    Retirements retirements;
  };
  std::array<Slot, 6> slots;
  std::uint64_t records = 0;
  const auto read = [&](std::size_t index) {
    Slot& slot = slots[index];
    if (!reader.next(slot.batch)) return false;
    records += slot.batch.records.size();
    slot.fraction_read = reader.fraction_read();
    if (options.on_progress) options.on_progress(records, slot.fraction_read);
    return true;
  };
  const auto decode = [&](std::size_t index) {
    Slot& slot = slots[index];
    decoder.start_over(slot.part);
    decoder.decode(slot.batch.records, slot.part);
    if (kept != nullptr) {
      trace->add(slot.batch, slot.fraction_read);
      pto::append(*program, slot.part, pto::expected_records(slot.batch.records.size(), slot.fraction_read));
    }
    slot.batch.storage.reset();
  };
  const auto simulate = [&](std::size_t index) {
    copies.feed(slots[index].part.cores);
    std::swap(latest, slots[index].retirements);
  };
  const auto tell_listeners = [&](std::size_t index) { slots[index].retirements.pass_on(options.listeners); };
  run_pipeline({.slots = slots.size(), .produce = read, .stages = {decode, simulate, tell_listeners}});

  decoder.finish(*program, reader.notes());
  // The last cores may be many, so what they retire is not held back.
  latest.pass_on(options.listeners);
  keeping.listeners = options.listeners;
  RunResult result = copies.finish(program->trace);
  if (kept != nullptr) {
    trace->finish(reader);
    *kept = {reader.name(), trace, {program}};
  }
  return result;
}

// A program can make any block's records on any thread, so each thread takes whole blocks from start to end.
RunResult run_blocks_apart(const FrozenGraph& graph, const pto::Reader& program, const RunOptions& options) {
  CoreCopies copies(options.backend(graph), program.name(), options);
  const pto::FlowRequest request(*graph);
  std::deque<pto::Decoder> decoders;
  for (std::uint32_t block = 0; block < program.blocks(); ++block)
    decoders.emplace_back(program.name(), request.semantics, request.horizon);
  std::mutex progress_mutex;
  std::uint64_t records = 0;
  double blocks_read = 0;
  parallel_for(decoders.size(), [&](std::size_t block) {
    const auto reader = program.open_block(static_cast<std::uint32_t>(block));
    pto::Batch batch;
    pto::Program part;
    double fraction = 0;
    copies.run_in_parts([&]() -> const pto::CoreProgram* {
      throw_if_cancelled();
      if (!reader->next(batch)) return nullptr;
      decoders[block].start_over(part);
      decoders[block].decode(batch.records, part);
      const std::lock_guard lock(progress_mutex);
      records += batch.records.size();
      blocks_read += reader->fraction_read() - fraction;
      fraction = reader->fraction_read();
      if (options.on_progress) options.on_progress(records, std::min(1.0, blocks_read / program.blocks()));
      return part.cores.data();
    });
    decoders[block].close_cores();
  });
  for (std::size_t block = 1; block < decoders.size(); ++block) decoders[0].add_overview_of(decoders[block]);
  return copies.finish(decoders[0].overview(program.notes()));
}

RunResult run_again(const FrozenGraph& graph, const Workload& workload, const RunOptions& options) {
  if (!workload.is_trace()) {
    // Bad tokens are refused before the wait for a build.
    const std::unique_ptr<TokenSupply> tokens = workload.tokens(graph);
    return run_graph(options.backend(graph), *tokens, options);
  }
  if (graph->description.has_units())
    return run_on_chip(options.backend(graph), *workload.chip_program(), options);
  const std::shared_ptr<const pto::Program> program = workload.program_for(*graph);
  if (!graph->description.cores.empty())
    return run_on_shared_cores(options.backend(graph), *program, workload.trace.get(), options);
  CoreCopies copies(options.backend(graph), workload.name, options);
  for (const pto::CoreProgram& code : program->cores) copies.run_whole(code);
  return copies.finish(program->trace);
}

RunResult run_once(const FrozenGraph& graph, pto::Reader& reader, const RunOptions& options, Workload* kept) {
  if (graph->description.cores.empty()) {
    const bool blocks_are_apart =
        reader.blocks() > 1 && reader.fraction_read() == 0 && kept == nullptr && !is_observed(options);
    return blocks_are_apart ? run_blocks_apart(graph, reader, options)
                            : stream_on_copies(graph, reader, options, kept);
  }
  if (kept == nullptr) return run_again(graph, Workload::of_trace(reader, {&graph, 1}), options);
  *kept = Workload::of_trace(std::make_shared<const pto::Trace>(pto::load_trace(reader)));
  kept->prepare_for(*graph);
  return run_again(graph, *kept, options);
}

}  // namespace

RunResult run(const Config& config, pto::Reader& reader, const RunOptions& options, Workload* kept) {
  RunResult result = run_once(config.elaborate(), reader, options, kept);
  result.config = config;
  return result;
}

RunResult run(const Config& config, const Workload& workload, const RunOptions& options) {
  RunResult result = run_again(config.elaborate(), workload, options);
  result.config = config;
  return result;
}

}  // namespace gfsim
