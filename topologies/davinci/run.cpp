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
  std::array<pto::Batch, 8> batches;
  std::array<Program, batches.size()> parts;
  std::uint64_t records = 0;
  const auto read = [&](std::size_t slot) {
    if (!reader.next(batches[slot])) return false;
    records += batches[slot].records.size();
    if (options.on_progress) options.on_progress(records, reader.fraction_read());
    return true;
  };
  const auto decode = [&](std::size_t slot) {
    decoder.start_over(parts[slot]);
    decoder.decode(batches[slot].records, parts[slot]);
    batches[slot].storage.reset();
  };
  const auto simulate = [&](std::size_t slot) {
    for (const CoreProgram& code : parts[slot].cores) chip.feed(code);
  };
  run_pipeline(batches.size(), read, {decode, simulate});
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
