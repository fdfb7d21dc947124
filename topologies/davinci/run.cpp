#include "topologies/davinci/run.h"

#include <stdexcept>

#include "support/error.h"
#include "support/relay.h"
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
  Relay<Program> simulation([&](const Program& part) {
    for (const CoreProgram& code : part.cores) chip.feed(code);
  });
  // Which stage is the slowest depends on the trace, so each has a thread and the system shares out the
  // cores.
  Relay<pto::Batch> decoding([&](pto::Batch& batch) {
    decoder.start_over(simulation.next());
    decoder.decode(batch.records, simulation.next());
    batch.storage.reset();
    simulation.send();
  });
  try {
    for (std::uint64_t records = 0; reader.next(decoding.next()); decoding.send()) {
      records += decoding.next().records.size();
      if (options.on_progress) options.on_progress(records, reader.fraction_read());
    }
  } catch (const Error&) {
    decoding.finish();  // a fault on an earlier line comes first, however the threads ran
    throw;
  }
  decoding.finish();
  simulation.finish();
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
