#include "topologies/davinci/run.h"

#include <array>
#include <stdexcept>

#include "support/pipeline.h"
#include "topologies/davinci/core.h"
#include "topologies/davinci/legacy.h"

namespace gfsim::davinci {
namespace {

class Chip {
 public:
  Chip(const Config& config, const RunOptions& options)
      : design_(config, options), result_{config, design_.backend.graph, design_.backend.info} {}

  void feed(const CoreProgram& code) {
    cores_.try_emplace(code.block, design_, code.block).first->second.feed(code);
  }

  // Ends the cores fed so far, and frees their machines.
  void finish_cores() {
    for (auto& [block, core] : cores_) {
      const CoreResult& finished = result_.cores.emplace_back(core.finish());
      result_.records += finished.records;
      result_.cycles = std::max(result_.cycles, finished.cycles);
    }
    cores_.clear();
  }

  RunResult finish(const TraceFacts& trace) {
    finish_cores();
    std::ranges::transform(trace.opcodes, result_.opcode_counts.begin(), &OpcodeUse::count);
    result_.unexplained_reads = trace.findings.unexplained_reads;
    result_.notes = trace.notes;
    return std::move(result_);
  }

 private:
  CoreDesign design_;
  RunResult result_;
  std::map<std::uint32_t, Core> cores_;
};

// Keeps what retires, so that listeners can work on it while simulation goes on.
class Retirements final : public RetireListener {
 public:
  void retired(std::uint32_t block, std::span<const Executed> instructions) override {
    instructions_.insert(instructions_.end(), instructions.begin(), instructions.end());
    if (runs_.empty() || runs_.back().first != block) runs_.emplace_back(block, 0);
    runs_.back().second += instructions.size();
  }

  void pass_on(std::span<RetireListener* const> listeners) {
    std::span<const Executed> rest = instructions_;
    for (const auto& [block, count] : runs_) {
      for (RetireListener* listener : listeners) listener->retired(block, rest.first(count));
      rest = rest.subspan(count);
    }
    instructions_.clear();
    runs_.clear();
  }

 private:
  std::vector<Executed> instructions_;
  std::vector<std::pair<std::uint32_t, std::size_t>> runs_;  // a block, and how many in a row are its
};

}  // namespace

RunResult run(const Config& config, pto::Reader& reader, const RunOptions& options) {
  Retirements latest;
  RunOptions keeping = options;
  if (!options.listeners.empty()) keeping.listeners = {&latest};
  std::optional<Chip> chip;
  Decoder decoder(reader.name(), config.semantics(), static_cast<std::uint32_t>(config[Key::rob_entries]));
  struct Slot {
    pto::Batch batch;

    Program part;
    Retirements retirements;
  };
  std::array<Slot, 6> slots;
  std::uint64_t records = 0;
  const auto read = [&](std::size_t index) {
    Slot& slot = slots[index];
    if (!reader.next(slot.batch)) return false;
    records += slot.batch.records.size();
    if (options.on_progress) options.on_progress(records, reader.fraction_read());
    return true;
  };
  const auto decode = [&](std::size_t index) {
    Slot& slot = slots[index];
    decoder.start_over(slot.part);
    decoder.decode(slot.batch.records, slot.part);
    slot.batch.storage.reset();
  };
  const auto simulate = [&](std::size_t index) {
    for (const CoreProgram& code : slots[index].part.cores) chip->feed(code);
    std::swap(latest, slots[index].retirements);
  };
  const auto tell_listeners = [&](std::size_t index) { slots[index].retirements.pass_on(options.listeners); };

  run_pipeline({.slots = slots.size(),
                .produce = read,
                .stages = {decode, simulate, tell_listeners},
                .prepare = [&] { chip.emplace(config, keeping); },
                .looks_short = reader.fraction_read() == 1});
  RunResult result = chip->finish(decoder.overview(reader.notes()));
  latest.pass_on(options.listeners);
  return result;
}

RunResult run(const Config& config, const Program& program, const RunOptions& options) {
  if (program.semantics != config.semantics() || program.horizon < config[Key::rob_entries]) {
    throw std::invalid_argument("the program was decoded under other semantics, or for a smaller ROB");
  }
  Chip chip(config, options);
  for (const CoreProgram& code : program.cores) {
    chip.feed(code);
    chip.finish_cores();
  }
  return chip.finish(program.trace);
}

}  // namespace gfsim::davinci
