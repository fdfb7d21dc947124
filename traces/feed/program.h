// Records decoded into what a core needs. Of a graph, only the semantics and how far it looks back matter.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "traces/flow/dataflow.h"
#include "traces/flow/producers.h"
#include "traces/trace.h"

namespace gfsim::pto {

inline constexpr unsigned work_bits = 48;

struct Instruction {
  std::uint64_t sequence = 0, issue_time = 0;
  // For a matrix instruction, the bytes of A and B, and the multiply-accumulates.
  // For others, the bytes of the first input, of the first output, and those that the opcode's size names.
  std::uint64_t first_bytes = 0, second_bytes = 0, work = 0;
  // Its share of CoreProgram::operands: keys read, keys written, the bytes of each of those writes, and
  // distances to producers that tags miss.
  std::uint32_t distances = 0;
  std::uint8_t reads = 0, writes = 0;
  Opcode opcode{};
  DType a_type{};
  PriceClass price_class{};  // the opcode's, but never `either`
  bool fault = false;
  bool always_hits = false;  // in a what-if: whatever a cache holds
};

// How often a trace has each opcode, and where it first does.
struct OpcodeUse {
  std::uint64_t count = 0, first_line = 0;
  double work = 0;  // of them all
};
using OpcodeUses = std::array<OpcodeUse, opcodes.size()>;

// What decoding shows about a whole trace.
struct TraceOverview {
  std::string name;
  OpcodeUses opcodes{};
  Findings findings;
  std::vector<std::string> notes;  // the reader's and the findings', for the user
};

struct CoreProgram {
  std::uint32_t block = 0;
  std::vector<Instruction> instructions;
  std::vector<std::uint32_t> operands;
};

// A whole trace, or consecutive records of one.
struct Program {
  Semantics semantics{};
  std::uint32_t horizon = 0;  // producers are known up to so many instructions back
  std::vector<CoreProgram> cores;
  TraceOverview trace;  // set once the whole trace is decoded
};

// Adds the consecutive records of `part` to the program of a whole trace.
void append(Program& whole, const Program& part, std::size_t expected_records);
// The producers of a core's instructions. Those that keys do not cover count within `horizon`.
Producers producers_of(const CoreProgram& code, std::uint32_t horizon);

// Fills a new instruction with all but its data flow, which is enough to price it.
void measure(const Record& record, Semantics semantics, const std::string& trace_name,
             Instruction& instruction);

class Decoder {
 public:
  Decoder(std::string trace_name, Semantics semantics, std::uint32_t horizon);

  // Appends to `program`. It is the same one in each call, unless `start_over` comes between.
  void decode(std::span<const Record> records, Program& program);
  // Empties `program` for the next records, and keeps its memory.
  void start_over(Program& program);
  // For the program of a whole trace: puts its cores in the order of their blocks, and gives it the overview.
  void finish(Program& program, std::vector<std::string> reader_notes) const;
  TraceOverview overview(std::vector<std::string> reader_notes) const;
  // Frees what following the cores takes. No more of their records may come.
  void close_cores();
  // Counts in the overview what a decoder of other blocks has seen, before it closed its cores.
  void add_overview_of(const Decoder& other);

 private:
  struct Core {
    DataFlow flow;
    std::uint64_t round = 0;
    std::size_t position = 0;  // in that round's program
  };
  Core& core_in(Program& program, std::uint32_t block);

  std::string trace_name_;
  Semantics semantics_;
  std::uint32_t horizon_;
  std::unordered_map<std::uint32_t, Core> cores_;
  std::vector<CoreProgram> spare_;
  std::uint64_t round_ = 1;
  OpcodeUses opcodes_{};
  Findings of_closed_cores_;
};

// Cores are in the order of their blocks, and instructions in that of the trace's records.
Program decode(const Trace& trace, Semantics semantics, std::uint32_t horizon);
// These decode while they read, on two threads.
Program decode(Reader& reader, Semantics semantics, std::uint32_t horizon);
using Programs = std::map<Semantics, Program>;
Programs decode_under(std::span<const Semantics> semantics, Reader& reader, std::uint32_t horizon);

}  // namespace gfsim::pto
