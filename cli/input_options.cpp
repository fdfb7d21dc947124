#include "cli/input_options.h"

#include <fmt/format.h>

#include <filesystem>

#include "reports/run/summary.h"
#include "support/progress.h"
#include "support/resources.h"
#include "support/text.h"

namespace gfsim::cli {
namespace {

constexpr std::size_t max_kept_token_text = std::size_t{1} << 30;

RunOptions with_progress(RunOptions options, Progress& progress, const InputOptions& input) {
  options.until = input.tokens.max_cycles;
  options.on_progress = [&progress, noun = input.is_trace() ? "records" : "tokens"](
                            std::uint64_t done, double fraction) { progress.update(done, noun, fraction); };
  return options;
}

}  // namespace

Options TokenInput::options() {
  return {{"--tokens", &path, "FILE",
           "In place of a trace: the sources' tokens, as JSON Lines; - for standard input"},
          {"--random", &recipe.count, "N",
           "In place of a trace: generate N tokens for each source; default 1000"},
          {"--seed", &recipe.seed, "N", "Chooses the generated tokens; default 1"},
          {"--range", &recipe.ranges, "[SOURCE.]FIELD=VALUES",
           "Generate a field as N, LOW..HIGH or index; may be repeated"},
          {"--max-cycles", &max_cycles, "N", "On tokens: stop after so many, in case they circle for ever"}};
}

Workload TokenInput::workload(const Command& command, bool again) const {
  if (!command.given.contains("--tokens")) return Workload::of_tokens(recipe);
  for (const char* name : {"--random", "--seed", "--range"}) {
    if (command.given.contains(name))
      throw Error(fmt::format("{} is for generated tokens, and --tokens reads them from a file", name));
  }
  std::error_code ignored;
  if (!again || std::filesystem::is_regular_file(path, ignored)) return Workload::of_token_file(path);
  const std::string name = path == "-" ? "standard input" : path;
  return {.name = name,
          .tokens = [name, text = std::make_shared<std::string>(read_text(path, max_kept_token_text))](
                        const FrozenGraph& graph) { return read_tokens(graph, InputFile(*text, name)); }};
}

std::string TokenInput::heading() const {
  if (!path.empty()) return "tokens: " + path + "\n";
  return fmt::format("tokens: {} for each source, from seed {}\n", with_commas(recipe.count), recipe.seed);
}

Options InputOptions::options() {
  return Options{{"--trace", &trace, "FILE",
                  "A PTO trace or program, plain or compressed; - for standard input; or the bare name of a "
                  "shipped one"}} +
         launch.options() + tokens.options();
}

void InputOptions::check(const Command& command, const Graph& graph) const {
  if (command.given.contains("--trace") && trace.empty()) throw Error("--trace needs the name of a file");
  for (const Option& option : is_trace() ? TokenInput().options() : LaunchOptions().options()) {
    if (command.given.contains(option.name))
      throw Error(option.name +
                  (is_trace() ? " is for tokens, and does not go with --trace" : " goes with --trace"));
  }
  // Random bits are no kernel, so they must be asked for.
  const bool takes_traces = !graph.description.feed.empty() || !graph.description.cores.empty();
  const bool asks_for_tokens = std::ranges::any_of(
      TokenInput().options(), [&](const Option& option) { return command.given.contains(option.name); });
  if (takes_traces && !is_trace() && !asks_for_tokens) throw Error("--trace is required (see --help)");
}

std::string InputOptions::trace_path() const { return local_or_shipped(trace, "traces"); }

std::vector<std::string> InputOptions::files(std::string machine_file) const {
  if (machine_file == "-" && trace + tokens.path == "-") throw Error("only one input can be standard input");
  return {std::move(machine_file), is_trace() ? trace_path() : tokens.path, launch.file()};
}

std::string InputOptions::heading() const {
  return is_trace() ? "trace: " + trace_path() + "\n" : tokens.heading();
}

Workload InputOptions::workload(const Command& command) const {
  if (!is_trace()) return tokens.workload(command);
  return Workload::of_trace(std::make_shared<const pto::Trace>(pto::load_trace(*open_trace())));
}

RunResult InputOptions::run(const Command& command, const Config& config, RunOptions options,
                            Workload* kept) const {
  Progress progress;
  options = with_progress(std::move(options), progress, *this);
  return is_trace() ? gfsim::run(config, *open_trace(), options, kept)
                    : gfsim::run(config, tokens.workload(command, false), options);
}

analysis::RecordedRun InputOptions::record(const Command& command, const Config& config,
                                           RunOptions options) const {
  Progress progress;
  options = with_progress(std::move(options), progress, *this);
  return is_trace() ? analysis::record(config, *open_trace(), options)
                    : analysis::record(config, tokens.workload(command), options);
}

Exit report_stuck(const RunResult& result) {
  if (Console::current() != nullptr) {
    note(deadlock_text(result));
  } else {
    std::fputs(("gfsim: " + deadlock_text(result)).c_str(), stderr);
  }
  return Exit::deadlock;
}

}  // namespace gfsim::cli
