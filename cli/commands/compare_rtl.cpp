#include "cli/commands/compare_rtl.h"

#include <algorithm>

#include "backends/choice.h"
#include "oracle/rtl_report.h"
#include "support/progress.h"
#include "support/text.h"

namespace gfsim::cli {

std::string remarks_on(const RunResult& result, bool json) {
  std::ranges::for_each(result.notes, note);
  std::string lines;
  for (const std::string& warning : result.warnings()) {
    if (json)
      note(warning);
    else
      lines += "warning: " + printable(warning) + "\n";
  }
  return lines;
}

Options RtlCompare::dependent_options() {
  return rtl_.options() + Options{{"--waves-out", &waves_path_, "FILE",
                                   "Where the waveform of a divergence goes; default " + waves_path_},
                                  {"--wave-cycles", &wave_cycles_, "N",
                                   "How many cycles before the divergence it shows; default 100"},
                                  {"--rtl-passes", &passes_, "N",
                                   "How many runs to compare: a plain one, and others with stalled sinks and "
                                   "other register patterns; default 4"}};
}

Options RtlCompare::options() {
  return Options{
             {"--rtl", &chosen_, "", "Run the SystemVerilog in lockstep with the model; needs Verilator"}} +
         dependent_options();
}

bool RtlCompare::chosen(const Command& command) {
  if (!chosen_) refuse_without(command, dependent_options(), "--rtl");
  if (chosen_ && (command.given.contains("--reference") || command.given.contains("--expected")))
    throw Error("--rtl compares with the model; to hold the RTL against a file, use --backend rtl");
  return chosen_;
}

Exit RtlCompare::run(const Command& command, const Shared& shared) const {
  if (shared.model == "rtl") throw Error("with --rtl, --backend chooses the model's side, and cannot be rtl");
  if (passes_ == 0) throw Error("--rtl-passes is 0; make it 1 or more");
  const Config config = shared.machine.load();
  shared.input.check(command, *config.elaborate());
  const std::vector<std::string> inputs = shared.input.files(shared.machine.path());
  Outputs outputs(inputs);
  OutputFile* summary = outputs.open(shared.summary_path);
  Outputs waves_output(inputs);
  check_waves_name(waves_path_);
  if (waves_path_ == "-" || (summary != nullptr && waves_path_ == shared.summary_path))
    throw Error("--waves-out needs a file of its own");
  OutputFile* waves = command.given.contains("--waves-out") ? waves_output.open(waves_path_) : nullptr;

  Progress progress;
  oracle::RtlCheckOptions options{rtl_.load(), backend_named(shared.model), wave_cycles_,
                                  shared.input.tokens.max_cycles};
  options.passes = passes_;
  // Edited modules are likely to diverge, and one build then serves for the waveform too.
  options.rtl.waves = !options.rtl.directory.empty();
  options.on_progress = [&](Time cycles) { progress.update(cycles, "cycles", 0); };
  options.open_waves = [&]() -> TextSink* {
    progress.clear();
    try {
      return waves != nullptr ? waves : waves_output.open(waves_path_);
    } catch (const Error& error) {
      note(std::string("no waveform: ") + error.what() + "; choose a place with --waves-out");
      return nullptr;
    }
  };

  const oracle::RtlCheck check = oracle::check_rtl(config, shared.input.workload(command), options);
  progress.clear();

  const std::string warnings = check.run ? remarks_on(*check.run, shared.json) : "";
  if (check.waves_from) waves_output.commit();
  const std::string json = oracle::rtl_check_json(check, waves_path_);
  if (summary != nullptr) summary->write(json);
  outputs.commit(shared.json ? json
                             : shared.input.heading() + shared.machine.heading() +
                                   oracle::rtl_check_text(check, waves_path_) + warnings);
  if (!check.matches()) return Exit::difference;
  return check.run && check.run->deadlocked() ? report_stuck(*check.run) : Exit::fine;
}

}  // namespace gfsim::cli
