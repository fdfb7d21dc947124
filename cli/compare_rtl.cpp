#include "cli/compare_rtl.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "backends/choice.h"
#include "cli/deadlock.h"
#include "oracle/rtl_report.h"
#include "support/progress.h"

namespace gfsim::cli {

Options RtlCompare::dependent_options() {
  return rtl_.options() +
         Options{{"--waves-out", &waves_path_, "FILE",
                  "Where the waveform of a divergence goes; default " + waves_path_},
                 {"--wave-cycles", &wave_cycles_, "N",
                  "How many cycles before the divergence it shows; default 100"},
                 graph_.option()} +
         tokens_.options();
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
  check_graph_usage(command, {"--rtl", "--rtl-dir", "--rtl-patience", "--waves-out", "--wave-cycles",
                              "--backend", "--json", "--summary-out"});
  return chosen_;
}

Exit RtlCompare::run(const Command& command, const Shared& shared) const {
  if (shared.model == "rtl") throw Error("with --rtl, --backend chooses the model's side, and cannot be rtl");
  const std::vector<std::string> inputs{shared.config.path(), shared.trace.path(), graph_.path, tokens_.path};
  Outputs outputs(inputs);
  OutputFile* summary = outputs.open(shared.summary_path);
  Outputs waves_output(inputs);
  check_waves_name(waves_path_);
  if (waves_path_ == "-" || (summary != nullptr && waves_path_ == shared.summary_path))
    throw Error("--waves-out needs a file of its own");
  OutputFile* waves = command.given.contains("--waves-out") ? waves_output.open(waves_path_) : nullptr;

  Progress progress;
  oracle::RtlCheckOptions options{rtl_.load(), backend_named(shared.model), wave_cycles_};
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

  oracle::RtlCheck check;
  if (graph_.chosen()) {
    const FrozenGraph graph = graph_.load(shared.config);
    bool opened = false;
    const auto open_tokens = [&]() -> std::unique_ptr<TokenSupply> {
      std::error_code ignored;
      if (!std::exchange(opened, true) || tokens_.path.empty() ||
          std::filesystem::is_regular_file(tokens_.path, ignored))
        return tokens_.open(graph, command);
      note("no waveform: it takes a second run, and these tokens can be read only once");
      return nullptr;
    };
    check = oracle::check_rtl(graph, open_tokens, tokens_.max_cycles, options);
  } else {
    const davinci::Config config = shared.config.load();
    check = oracle::check_rtl(config, pto::load_trace(shared.trace.path()), options);
  }
  progress.clear();

  if (check.run) std::ranges::for_each(check.run->notes, note);
  if (check.waves_from) waves_output.commit();
  const std::string json = oracle::rtl_check_json(check, waves_path_);
  if (summary != nullptr) summary->write(json);
  const std::string heading = graph_.chosen() ? graph_.heading() + tokens_.heading()
                                              : shared.trace.heading() + shared.config.heading();
  outputs.commit(shared.json ? json : heading + oracle::rtl_check_text(check, waves_path_));
  if (!check.matches()) return Exit::difference;
  if (check.deadlock) return report_deadlock(*check.deadlock);
  return check.run && check.run->deadlocked() != nullptr ? report_deadlock(*check.run) : Exit::fine;
}

}  // namespace gfsim::cli
