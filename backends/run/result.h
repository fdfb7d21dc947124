// What a run gives, whatever the model.
#pragma once

#include <array>
#include <optional>

#include "sim/config.h"
#include "sim/deadlock.h"
#include "sim/occupancy.h"
#include "sim/outline.h"
#include "traces/opcode.h"

namespace gfsim {

// A token that has left the machine: an instruction of a trace, or a token of a source.
struct Executed {
  bool operator==(const Executed&) const = default;

  std::array<Time, max_named_stages>
      stamps{};                  // by the outline's stages; `never` for one that it did not pass
  std::uint64_t sequence = 0;    // the record's label, or the token's number
  std::uint32_t position = 0;    // among the records of its block
  std::uint16_t lane = no_lane;  // among the outline's: the first that served it
  pto::Opcode opcode{};          // only if the run is of a trace
};

// Gets tokens in the order in which their source offered them, from one thread at a time. In a run on tokens,
// `block` is the source's position in the outline.
class RetireListener {
 public:
  virtual ~RetireListener() = default;
  virtual void retired(std::uint32_t block, std::span<const Executed> tokens) = 0;
};

// Keeps them all.
struct Timeline final : RetireListener {
  void retired(std::uint32_t block, std::span<const Executed> tokens) override {
    cores[block].insert(cores[block].end(), tokens.begin(), tokens.end());
  }
  std::map<std::uint32_t, std::vector<Executed>> cores;
};

// An instruction, and a cycle at which something happened to it.
struct InstructionEvent {
  std::uint64_t sequence = 0;
  pto::Opcode opcode{};
  Time cycle = 0;
  std::uint64_t line = 0;  // in the trace or the program; 0 if it is not known
  bool operator==(const InstructionEvent&) const = default;
};

// One block of a trace.
struct CoreResult {
  bool operator==(const CoreResult&) const = default;

  std::uint32_t block = 0;
  std::uint64_t records = 0, retired = 0;
  Time cycles = 0;                        // until its last token left
  std::string core = {};                  // on a chip: where it ran,
  Time begin = 0;                         // and from when
  std::vector<Occupancy> occupancy = {};  // if it had a machine to itself; see RunResult
  std::uint64_t exception_count = 0;
  std::vector<InstructionEvent> exceptions = {};  // retirements: the first, or all if they were asked for
  std::optional<Deadlock> deadlock = {};
  std::optional<InstructionEvent> stuck = {};  // after a deadlock: its oldest instruction
};

// What crossed the boundary at one source or sink.
struct TerminalTraffic {
  std::string path;
  std::uint64_t tokens = 0;
  Time first = 0, last = 0;  // the ticks of the first and last of them
  Area ticks = 0;            // of them all, summed
  bool operator==(const TerminalTraffic&) const = default;
};

// The value of one of the description's totals.
struct TotalResult {
  Description::Total total;
  std::uint64_t sum = 0;
  std::map<Word, std::uint64_t> counts = {};
};

// A reason to trust a result less, which every command and page shows beside it.
struct Caveat {
  std::string name;  // the summary's member
  std::uint64_t count = 0;
  std::string text = {};  // a sentence with the count, the first line and the likely cause; empty for none
};

struct RunResult {
  bool deadlocked() const { return status == Status::deadlocked; }
  // By its label. The mean of a lane's gauge is its utilization.
  const Occupancy& occupancy_of(std::string_view label) const;
  // The share of the cycles in which a lane of that kind was busy, averaged over those lanes.
  double utilization(std::string_view kind) const;
  // The sentences of the caveats that apply.
  std::vector<std::string> warnings() const;
  std::optional<double> microseconds() const;  // if the graph has a clock

  FrozenGraph graph;
  BackendInfo backend;
  std::shared_ptr<const Outline> outline = {};
  std::optional<Config> config = {};  // unless a bare graph was run
  bool of_trace = false;
  Status status = Status::finished;  // or deadlocked, or paused at `until`
  Time cycles = 0;                   // of the slowest core
  // Each gauge under its label, and then each queue if everything was metered. Means are over all cores.
  std::vector<Occupancy> occupancy = {};
  std::vector<TotalResult> totals = {};
  std::optional<Deadlock> deadlock = {};  // the earliest
  std::vector<Caveat> caveats = {};
  std::vector<std::string> notes = {};  // about the input, for the user

  // Of a trace:
  std::uint64_t records = 0;
  std::array<std::uint64_t, pto::opcodes.size()> opcode_counts{};
  double macs = 0, global_bytes = 0;   // multiply-accumulates; bytes loaded and stored
  std::vector<CoreResult> cores = {};  // in the order of their blocks
  // Further whole numbers for the summary, by their member's name: "peak_live_tile_bytes".
  std::vector<std::pair<std::string, std::uint64_t>> figures = {};

  // Of tokens:
  std::vector<TerminalTraffic> sources = {}, sinks = {};
};

}  // namespace gfsim
