#include "topologies/davinci/run.h"

#include <array>
#include <stdexcept>

#include "support/pipeline.h"
#include "topologies/davinci/core.h"

namespace gfsim::davinci {
namespace {

class Chip {
 public:
  Chip(const Config& config, const RunOptions& options)
      : design_(config, options), result_{config, design_.backend.graph, design_.backend.info} {}

  void feed(const CoreProgram& code) {
    for (const Instruction& instruction : code.instructions)
      ++result_.opcode_counts[static_cast<std::size_t>(instruction.opcode)];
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

  RunResult finish(std::vector<std::string> notes) {
    finish_cores();
    result_.notes = std::move(notes);
    return std::move(result_);
  }

 private:
  CoreDesign design_;
  RunResult result_;
  std::map<std::uint32_t, Core> cores_;
};

}  // namespace

RunResult run(const Config& config, pto::Reader& reader, const RunOptions& options) {
  Chip chip(config, options);
  Decoder decoder(reader.name(), config.semantics(), static_cast<std::uint32_t>(config[Key::rob_entries]));
  struct Slot {
    pto::Batch batch;
    pto::Chore chore;
    Program part;
  };
  std::array<Slot, 6> slots;
  std::uint64_t records = 0;
  const auto read = [&](std::size_t index) {
    Slot& slot = slots[index];
    if (!reader.next_leaving(slot.batch, slot.chore)) {
      slot.batch.records.clear();
      return slot.chore.work != nullptr;
    }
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
    for (const CoreProgram& code : slots[index].part.cores) chip.feed(code);
  };
  const auto do_chore = [&](std::size_t index) {
    if (const pto::Chore& chore = slots[index].chore; chore.work) chore.work(chore.text);
  };
  run_pipeline(slots.size(), read, {decode, simulate, do_chore});
  std::vector<std::string> notes = reader.notes();
  for (std::string& note : decoder.notes()) notes.push_back(std::move(note));
  return chip.finish(std::move(notes));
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
  return chip.finish(program.notes);
}

}  // namespace gfsim::davinci
