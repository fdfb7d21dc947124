#include "cli/trace/trace_input.h"
#include "support/output.h"
#include "traces/stats.h"

namespace gfsim::cli {
namespace {

class TraceStatsCommand final : public Command {
 public:
  Options options() override { return input_.options() + Options{{"--json", &json_, "", "Print JSON"}}; }

  Exit run() override {
    const auto reader = input_.open();
    const pto::TraceStats stats = pto::trace_stats(*reader);
    for (const std::string& remark : reader->notes()) note(remark);
    if (json_) note("read " + reader->name());
    print(json_ ? pto::stats_json(stats) : "trace: " + reader->name() + "\n" + pto::stats_text(stats));
    return Exit::fine;
  }

 private:
  TraceInput input_;
  bool json_ = false;
};

const Registration<TraceStatsCommand> trace_stats_command(
    {"trace stats", "Check a trace, and count its records, blocks, opcodes and bytes",
     "gfsim trace stats softmax.pto"});

}  // namespace
}  // namespace gfsim::cli
