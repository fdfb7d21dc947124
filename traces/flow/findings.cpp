#include "traces/flow/findings.h"

#include <fmt/format.h>

#include <tuple>

namespace gfsim::pto {
namespace {

std::string_view cause_text(UnexplainedRead::Cause cause) {
  using enum UnexplainedRead::Cause;
  if (cause == wrong_memory) {
    return "the memory was inferred wrongly: without a tile_type, a copy from an ND tile to Left or Right "
           "counts "
           "as a write to Mat";
  }
  if (cause == filled_outside) return "the tile is an argument of the kernel, or untraced code filled it";
  return "the writer is missing from the trace: some builds of the emitter leave out TCVT, most forms of "
         "TMOV "
         "and others";
}

std::string unexplained_note(const std::string& trace_name, std::uint64_t count,
                             const UnexplainedRead& first) {
  return fmt::format(
      "{}: {} unexplained read{} that nothing wrote, so the cycles may be too low. The first is on line {}, "
      "where {} reads {} at {:#x}. Likely cause: {}",
      trace_name, count, count == 1 ? " of a tile" : "s of tiles", first.line, name_of(first.opcode),
      name_of(first.memory), first.address, cause_text(first.likely_cause));
}

}  // namespace

Findings& Findings::operator+=(const Findings& other) {
  // Records may share a line. The rest of the key keeps the choice free of the order of the cores.
  const auto order = [](const UnexplainedRead& read) {
    return std::tie(read.line, read.address, read.opcode, read.memory, read.likely_cause);
  };
  if (other.unexplained_reads > 0 &&
      (unexplained_reads == 0 || order(other.first_unexplained) < order(first_unexplained)))
    first_unexplained = other.first_unexplained;
  if (other.restarts > 0 && (restarts == 0 || other.first_restart_line < first_restart_line))
    first_restart_line = other.first_restart_line;
  cores += other.cores;
  cores_without_addresses += other.cores_without_addresses;
  unexplained_reads += other.unexplained_reads;
  restarts += other.restarts;
  return *this;
}

std::vector<std::string> Findings::notes(const std::string& trace_name) const {
  std::vector<std::string> notes;
  if (cores_without_addresses > 0) {
    notes.push_back(fmt::format(
        "{}: tile addresses were not recorded: every on-chip address is 0 in {} of {} cores, so the data "
        "flow is "
        "lost and the cycles are those of the trace as written, not of the kernel. To record them, bind each "
        "tile to its own address with TASSIGN, and trace the kernel again with a current pto-isa CPU "
        "simulator "
        "(-D__CPU_SIM -DPTO_CPU_SIM_TRACE_MODE=1)",
        trace_name, cores_without_addresses, cores));
  }
  if (unexplained_reads > 0)
    notes.push_back(unexplained_note(trace_name, unexplained_reads, first_unexplained));
  if (restarts > 0) {
    notes.push_back(fmt::format(
        "{}: sequence_id starts again within a block {}on line {}. The parts may be the vector cores of one "
        "block, which the emitter gives one block_idx, or traces joined with cat. They run in series; "
        "--split-cores takes each as a core of its own",
        trace_name, restarts == 1 ? "" : fmt::format("{} times, first ", restarts), first_restart_line));
  }
  return notes;
}

}  // namespace gfsim::pto
