// A run with everything kept that is needed to explain it.
#pragma once

#include "analysis/critical_path.h"
#include "backends/run/run.h"
#include "traces/flow/producers.h"

namespace gfsim::analysis {

// A lane's work on a token, in the cycles [start, end). The lane may then hold it until there is room.
struct Service {
  Time start = 0, end = 0;
  std::uint32_t position = 0;
  std::uint16_t lane = 0;  // among the outline's
};

inline constexpr std::uint32_t no_position = UINT32_MAX;

// A block of a trace, or in a run on tokens a source. A place in its lists is a token's `position`.
struct RecordedCore {
  std::uint32_t block = 0;
  std::string name = {};                      // "block 3", or the source's path
  std::span<const pto::Record> records = {};  // empty in a run on tokens
  std::vector<Executed> executed = {};        // shorter than `records` only after a deadlock
  std::vector<Service> services = {};         // by their start
  std::vector<Time> prices = {};              // the cycles of each token's services together
  // The token of this core whose wakeup each waited for last, or `no_position`.
  std::vector<std::uint32_t> waited_for = {};
  pto::Producers producers = {};  // `of` is empty for all, if the graph asks for no data flow
  // In a run on tokens: each as its source offered it, in `layout->words()` words.
  const Layout* layout = nullptr;
  std::vector<Word> tokens = {};
};

struct RecordedRun {
  const Outline& outline() const { return *result.outline; }
  const Config& config() const { return *result.config; }

  Workload workload;  // of a trace, it has the records; it serves what-ifs too
  RunResult result;
  std::vector<RecordedCore> cores;  // of a trace, in the order of result.cores
  CriticalPath path;                // empty unless the run finished
  std::vector<bool> waited_on;      // for each gauge, whether a token ever waited for it
};

// The RTL shows transfers and no reasons. On that back end the C++ providers run as well and give the
// reasons, and it is an Error if their transfers differ.
RecordedRun record(const Config& config, pto::Reader& reader, RunOptions options = {});
RecordedRun record(const Config& config, Workload workload, RunOptions options = {});

// Names a token to the user.
struct TokenName {
  std::uint32_t core = 0, block = 0, position = 0;  // `core` is the place in RecordedRun::cores
  std::uint64_t sequence = 0;
  std::string what = {};         // its opcode, or its source's path
  std::uint64_t trace_line = 0;  // 0 in a run on tokens
  std::string source = {};       // "kernel.pto:12 (model.py:131)", if the trace has it
};
// As TokenName::source.
std::string source_of(const pto::Record& record, const std::string& trace_name);
TokenName name_token(const RecordedRun& run, std::uint32_t core, std::uint32_t position);

}  // namespace gfsim::analysis
