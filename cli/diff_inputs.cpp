#include "cli/diff_inputs.h"

#include <sys/stat.h>

#include <algorithm>

#include "support/error.h"
#include "support/input.h"

namespace gfsim::cli {
namespace {

// A pipe cannot be read twice, so it is never looked into.
bool looks_like_summary(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  std::string head(1 << 16, '\0');
  head.resize(InputFile(path).read(head.data(), head.size()));
  const auto has = [&](std::string_view text) { return head.find(text) != head.npos; };
  return (has("\"simulated_cycles\"") || has("\"build_key\"")) && !has("\"sequence_id\"");
}

}  // namespace

std::string DiffSide::name() const {
  if (!summary.empty()) return summary;
  std::string text = trace.path() + " on " + (config.name.empty() ? "the defaults" : config.path());
  for (const std::string& assignment : config.assignments) text += ", " + assignment;
  return text;
}

Options DiffInputs::options() {
  return {{"files", &files_, "FILE", "Before and after: two traces, two .toml configs or two summaries"},
          {"--trace", &traces_, "FILE", "Once for both runs, or twice for before and after"},
          {"--config", &configs_, "FILE", "The same. Without it, the defaults"},
          {"--summary", &summaries_, "FILE", "A saved --summary-out: twice, or once as the before of a run"},
          {"--set", &assignments_, "KEY=VALUE", "Override a config key in both runs; may be repeated"},
          {"--set-after", &later_assignments_, "KEY=VALUE", "The same, in the second run only"}};
}

std::array<DiffSide, 2> DiffInputs::sides() const {
  std::vector<std::string> traces = traces_, configs = configs_, summaries = summaries_;
  for (const std::string& file : files_) {
    const bool config = file.ends_with(".toml"), summary = !config && looks_like_summary(file);
    if (summary && !traces.empty() && traces_.empty())
      throw Error("a summary can stand only for the first run, unless both are summaries");
    if (!(config ? configs_ : summary ? summaries_ : traces_).empty())
      throw Error(
          "'" + file +
          "' is of a kind that an option also gives, so their order is unclear; give both in one way");
    (config ? configs : summary ? summaries : traces).push_back(file);
  }
  const std::size_t runs = 2 - std::min<std::size_t>(summaries.size(), 2);
  const bool two_things =
      !summaries.empty() || traces.size() == 2 || configs.size() == 2 || !later_assignments_.empty();
  const bool overrides = !assignments_.empty() || !later_assignments_.empty();
  if (summaries.size() > 2 || traces.size() > runs || configs.size() > runs || !two_things ||
      (runs == 0 ? overrides : traces.empty()))
    throw Error(
        "diff needs two traces, or a trace with two configs or --set-after, or two summaries, or a summary "
        "and a trace (see --help)");
  if (std::ranges::count(traces, "-") + std::ranges::count(summaries, "-") > 1)
    throw Error("only one input can be standard input");

  std::array<DiffSide, 2> sides;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const auto pick = [&](const std::vector<std::string>& names) {
      return names.empty() ? "" : i == 0 ? names.front() : names.back();
    };
    sides[i] = i < summaries.size() ? DiffSide{summaries[i]}
                                    : DiffSide{"", {pick(configs), assignments_}, {pick(traces)}};
  }
  std::ranges::copy(later_assignments_, std::back_inserter(sides[1].config.assignments));
  return sides;
}

}  // namespace gfsim::cli
