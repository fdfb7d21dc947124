#include <algorithm>
#include <utility>

#include "backends/choice.h"
#include "cli/commands/compare_rtl.h"
#include "cli/huge_pages.h"
#include "oracle/compare_report.h"
#include "support/error.h"
#include "support/output.h"
#include "topologies/davinci/reference/differences.h"

namespace gfsim::cli {
namespace {

class CompareCommand final : public Command {
 public:
  Options options() override {
    return machine_.options() + input_.options() +
           Options{
               {"--reference", &reference_path_, "DUMP",
                "The reference simulator's --dump-cycles text; the model then runs under frozen semantics"},
               {"--expected", &expected_path_, "CSV",
                "Timestamps as --timestamps-out writes them. With neither file, only architectural values "
                "are checked"},
               backend_option(backend_),
               {"--json", &json_, "", "Print JSON instead of text"},
               {"--summary-out,--json-out", &summary_path_, "FILE", "Write the result as JSON"}} +
           rtl_.options();
  }

  Exit run() override {
    if (rtl_.chosen(*this)) return rtl_.run(*this, {machine_, input_, backend_, summary_path_, json_});
    if (!reference_path_.empty() && !expected_path_.empty())
      throw Error("give --reference or --expected, not both");
    if ((input_.trace == "-" || input_.tokens.path == "-") && reference_path_ + expected_path_ == "-")
      throw Error("only one input can be standard input");
    const Config config = load_machine();
    input_.check(*this, *config.elaborate());
    if (!input_.is_trace() && expected_path_.empty())
      throw Error(
          "a run on tokens can be compared with saved timestamps or with the RTL: give --expected or --rtl");
    std::vector<std::string> inputs = input_.files(machine_.path());
    inputs.push_back(reference_path_ + expected_path_);
    Outputs outputs(inputs);
    OutputFile* summary = outputs.open(summary_path_);
    std::optional<InputFile> other_side;
    if (!inputs.back().empty()) other_side.emplace(inputs.back());

    prefer_huge_pages();
    Timeline timeline;
    Workload kept;
    const RunResult result =
        input_.run(*this, config, {.backend = backend_named(backend_), .listeners = {&timeline}}, &kept);
    const oracle::Subject subject(result, kept.trace.get());
    const oracle::Observations ours = oracle::observe(subject, std::exchange(timeline, {}), "model");
    std::optional<oracle::Observations> theirs;
    if (other_side) {
      theirs = reference_path_.empty() ? oracle::read_timestamps_csv(std::move(*other_side), subject, ours)
                                       : oracle::read_dump(std::move(*other_side), subject);
    }
    const std::string warnings = remarks_on(result, json_);
    if (result.deadlocked()) return report_stuck(result);
    if (!theirs && !subject.has_values())
      throw Error(
          "this graph names no stage in which instructions execute, so it has no values to check: give "
          "--expected or --rtl");
    const oracle::Comparison comparison =
        theirs ? oracle::compare(subject, ours, *theirs) : oracle::check_values(subject, ours);

    if (summary != nullptr) summary->write(oracle::comparison_json(comparison));
    const std::string semantics = subject.semantics == pto::Semantics::frozen ? "frozen" : "standard";
    outputs.commit(json_ ? oracle::comparison_json(comparison)
                         : input_.heading() + machine_.heading() +
                               (result.of_trace ? "semantics: " + semantics + "\n" : "") +
                               oracle::comparison_text(comparison) + warnings);
    return comparison.matches() ? Exit::fine : Exit::difference;
  }

 private:
  Config load_machine() const {
    if (reference_path_.empty()) return machine_.load();
    Config config = machine_.read();
    apply(config, machine_.assignments);
    std::ranges::for_each(davinci::make_like_reference(config), note);
    std::ranges::for_each(config.notes(), note);
    return config;
  }

  MachineOptions machine_;
  InputOptions input_;
  RtlCompare rtl_;
  std::string backend_, reference_path_, expected_path_, summary_path_;
  bool json_ = false;
};

const Registration<CompareCommand> compare_command(
    {"compare", "Check a run against the reference simulator, saved timestamps, program order or the RTL",
     "gfsim compare --config davinci4.toml --trace softmax.pto"});

}  // namespace
}  // namespace gfsim::cli
