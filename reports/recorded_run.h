// A run with everything kept that is needed to explain it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "topologies/davinci/run.h"
#include "traces/flow/producers.h"

namespace gfsim {

// What a run keeps. Each costs time and memory, and includes those before it.
enum class Keep : std::uint8_t { timestamps, producers, prices, program };

// The lists are in program order; a place in them is an instruction's `position`.
struct RecordedCore {
  std::uint32_t block = 0;
  std::span<const pto::Record> records;
  std::vector<davinci::Executed> executed;  // shorter than the others only after a deadlock
  std::vector<Time> prices;
  pto::Producers producers;  // under the run's semantics
};

struct RecordedRun {
  std::shared_ptr<const pto::Trace> trace;
  davinci::Program program;  // serves ROBs of up to twice the size, for what-ifs
  davinci::RunResult result;
  std::vector<RecordedCore> cores;  // in the order of result.cores
};

// Keeps everything.
RecordedRun record_run(const davinci::Config& config, std::shared_ptr<const pto::Trace> trace,
                       davinci::RunOptions options = {});

// The parts of a recorded run that need no simulation: all but `result`, and its cores' `executed`.
RecordedRun describe_run(const davinci::Config& config, std::shared_ptr<const pto::Trace> trace, Keep keep);

// Names an instruction to the user.
struct InstructionName {
  std::uint32_t block = 0, position = 0;
  std::uint64_t sequence = 0;
  pto::Opcode opcode{};
  std::uint64_t trace_line = 0;
  std::string source;  // "kernel.cpp:12", if the trace has it
};
InstructionName name_instruction(const RecordedCore& core, std::uint32_t position);

}  // namespace gfsim
