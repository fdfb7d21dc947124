#include "cli/commands/diff_inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>

#include "cli/view_options.h"
#include "support/error.h"
#include "support/input.h"
#include "support/text.h"

namespace gfsim::cli {
namespace {

enum class FileKind : std::uint8_t { config, graph, summary, trace };

// A pipe cannot be read twice, so it is never looked into.
FileKind kind_of_file(const std::string& path) {
  if (path.ends_with(".toml")) return FileKind::config;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return FileKind::trace;
  std::string head(1 << 16, '\0');
  head.resize(InputFile(path).read(head.data(), head.size()));
  const auto has = [&](std::string_view text) { return head.find(text) != head.npos; };
  if (has("\"sequence_id\"")) return FileKind::trace;
  if (has("\"simulated_cycles\"") || has("\"build_key\"")) return FileKind::summary;
  return has("\"gfsim-graph\"") || has("\"config_keys\"") ? FileKind::graph : FileKind::trace;
}

std::string key_in(std::string_view assignment) {
  return std::string(trimmed(assignment.substr(0, assignment.find('='))));
}

void add_assignments(DiffSide& side, const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments) {
    const bool of_launch =
        side.input.is_trace() && (key_in(assignment).starts_with("arg.") || key_in(assignment) == "blocks");
    (of_launch ? side.arguments : side.machine.assignments).push_back(assignment);
  }
}

}  // namespace

std::string DiffSide::name() const {
  if (!summary.empty()) return summary;
  std::string text = input.name() + " on " + (machine.path().empty() ? unnamed_machine : machine.path());
  for (const auto& assignments : {machine.assignments, arguments}) {
    for (const std::string& assignment : assignments) text += ", " + assignment;
  }
  return text;
}

std::string DiffSide::title() const {
  if (!summary.empty()) return summary.substr(summary.rfind('/') + 1);
  std::vector<std::string> assignments = machine.assignments;
  assignments.insert(assignments.end(), arguments.begin(), arguments.end());
  return report_title(input.name(), machine.path(), assignments);
}

Workload DiffSide::workload(const Command& command) const {
  if (arguments.empty()) return input.workload(command);
  pto::Launch launch = input.launch.launch();
  for (const std::string& assignment : arguments)
    pto::set_launch_key(launch, key_in(assignment), assignment.substr(assignment.find('=') + 1));
  return Workload::of_trace(
      std::make_shared<const pto::Trace>(pto::load_trace(*input.launch.open(input.trace_path(), launch))));
}

Config DiffSide::config_like(const analysis::RunOutline& baseline, const std::string& baseline_name) const {
  if (!machine.config.empty() || baseline.settings.empty()) return machine.load();
  if (machine.graph.empty() && !baseline.config) {
    throw Error(
        fmt::format("{} is of a machine that this command does not know; name it with --graph or --config",
                    baseline_name));
  }
  Config config = machine.graph.empty() ? *baseline.config : machine.read();
  if (!machine.graph.empty()) {
    std::map<std::string, std::string> taken = baseline.settings;
    std::erase_if(taken, [&](const auto& setting) {
      return config.find(setting.first) == nullptr || config.text(setting.first) == setting.second;
    });
    for (const auto& [key, text] : taken)
      note(printable(fmt::format("the second run takes {}={} from {}", key, text, baseline_name)));
    config = analysis::with_settings(config, taken);
  }
  apply(config, machine.assignments);
  return config;
}

analysis::Asked DiffSide::asked(const Config& config) const {
  analysis::Asked asked{.names_machine = !machine.path().empty()};
  for (const std::string& assignment : machine.assignments) asked.keys.push_back(key_in(assignment));
  if (asked.names_machine) asked.keys.emplace_back(analysis::model_key);
  if (machine.config.empty()) return asked;
  for (const Setting& setting : config.settings()) {
    if (config.given(setting.key)) asked.keys.push_back(setting.key);
  }
  return asked;
}

Options DiffInputs::options() {
  Options tokens = input_.tokens.options();
  std::erase_if(tokens, [](const Option& option) { return option.name == "--tokens"; });
  return Options{{"files", &files_, "FILE",
                  "Before and after: two traces, two .toml configs, two graphs or two summaries"},
                 {"--trace", &traces_, "FILE",
                  "A trace or a program: once for both runs, or twice for before and after"},
                 {"--tokens", &token_files_, "FILE", "The same for tokens, in place of a trace"},
                 {"--config", &configs_, "FILE",
                  "The same for a config. Without it, that of the summary, or the defaults"},
                 {"--graph", &graphs_, "FILE", "The same for a frozen graph, in place of a config"},
                 {"--summary", &summaries_, "FILE",
                  "A saved --summary-out: twice, or once as the before of a run"},
                 {"--set", &assignments_, "KEY=VALUE", "Override a key in both runs; may be repeated"},
                 {"--set-after", &later_assignments_, "KEY=VALUE",
                  "The same in the second run only; also takes arg.NAME"}} +
         input_.launch.options() + tokens;
}

std::array<DiffSide, 2> DiffInputs::sides(const Command& command) const {
  const std::array by_option{configs_, graphs_, summaries_, traces_};
  std::array by_kind = by_option;
  const auto& [configs, graphs, summaries, traces] = by_kind;
  for (const std::string& file : files_) {
    const FileKind kind = kind_of_file(file);
    if (kind == FileKind::summary && !traces.empty() && traces_.empty())
      throw Error("a summary can stand only for the first run, unless both are summaries");
    if (!by_option[static_cast<std::size_t>(kind)].empty())
      throw Error(
          "'" + file +
          "' is of a kind that an option also gives, so their order is unclear; give both in one way");
    by_kind[static_cast<std::size_t>(kind)].push_back(file);
  }
  if (!configs.empty() && !graphs.empty())
    throw Error("give configs or graphs, not both; `gfsim graph` writes the graph of a config");
  const std::size_t runs = 2 - std::min<std::size_t>(summaries.size(), 2);
  const std::size_t inputs = traces.size() + token_files_.size(), machines = configs.size() + graphs.size();
  const bool two_things = !summaries.empty() || inputs == 2 || machines == 2 || !later_assignments_.empty();
  const bool overrides = !assignments_.empty() || !later_assignments_.empty();
  const bool has_input = inputs > 0 || !graphs.empty() || command.given.contains("--random") ||
                         command.given.contains("--model");
  if (summaries.size() > 2 || inputs > runs || machines > runs || !two_things ||
      (runs == 0 ? overrides : !has_input)) {
    throw Error(
        "diff needs two traces, or a trace with two configs or --set-after, or two summaries, or a summary "
        "and a trace (see --help)");
  }
  if (std::ranges::count(traces, "-") + std::ranges::count(summaries, "-") +
          std::ranges::count(token_files_, "-") >
      1)
    throw Error("only one input can be standard input");

  std::array<DiffSide, 2> sides;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const auto pick = [&](const std::vector<std::string>& names) {
      return names.empty() ? "" : i == 0 ? names.front() : names.back();
    };
    DiffSide& side = sides[i];
    if (i < summaries.size()) {
      side.summary = summaries[i];
      continue;
    }
    side.machine = {.config = pick(configs), .graph = pick(graphs)};
    if (!summaries.empty()) side.unnamed_machine = "the config of " + summaries[0];
    side.input = input_;
    side.input.trace = pick(traces);
    side.input.tokens.path = pick(token_files_);
    add_assignments(side, assignments_);
  }
  add_assignments(sides[1], later_assignments_);
  return sides;
}

}  // namespace gfsim::cli
