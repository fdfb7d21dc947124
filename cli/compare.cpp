#include "backends/choice.h"
#include "cli/compare_rtl.h"
#include "cli/deadlock.h"
#include "cli/huge_pages.h"
#include "cli/model_options.h"
#include "oracle/compare_report.h"
#include "reports/streamed_run.h"
#include "support/error.h"
#include "support/output.h"

namespace gfsim::cli {
namespace {

class CompareCommand final : public Command {
 public:
  Options options() override {
    return config_.options() + trace_.options(false) +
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
    if (rtl_.chosen(*this)) return rtl_.run(*this, {config_, trace_, backend_, summary_path_, json_});
    if (!reference_path_.empty() && !expected_path_.empty())
      throw Error("give --reference or --expected, not both");
    if (trace_.name == "-" && reference_path_ + expected_path_ == "-")
      throw Error("only one input can be standard input");
    const davinci::Config config = load_config();
    Outputs outputs(
        {config_.path(), trace_.path(), trace_.launching.file(), reference_path_, expected_path_});
    OutputFile* summary = outputs.open(summary_path_);
    const std::unique_ptr<pto::Reader> reader = trace_.open();
    std::optional<InputFile> other_side;
    if (const std::string path = reference_path_ + expected_path_; !path.empty()) other_side.emplace(path);

    prefer_huge_pages();
    RecordedRun run = record_stream(config, *reader, {backend_named(backend_)}, Keep::timestamps);
    const pto::Trace& trace = *run.trace;
    std::optional<oracle::Observations> theirs;
    if (other_side) theirs = read_observations(std::move(*other_side), trace);
    for (const std::string& message : run.result.notes) note(message);
    if (run.result.deadlocked() != nullptr) return report_deadlock(run.result);
    const oracle::Observations ours = oracle::observe(take_timeline(run), "model");
    const oracle::Comparison comparison =
        theirs ? oracle::compare(trace, config, ours, *theirs) : oracle::check_values(trace, config, ours);

    if (summary != nullptr) summary->write(oracle::comparison_json(comparison));
    const std::string semantics =
        davinci::spec_of(davinci::Key::semantics).text(config[davinci::Key::semantics]);
    outputs.commit(json_ ? oracle::comparison_json(comparison)
                         : trace_.heading() + config_.heading() + "semantics: " + semantics + "\n" +
                               oracle::comparison_text(comparison));
    return comparison.matches() ? Exit::fine : Exit::difference;
  }

 private:
  davinci::Config load_config() const {
    davinci::Config config = config_.load();
    if (reference_path_.empty()) return config;
    config.set(davinci::Key::semantics, static_cast<std::uint64_t>(pto::Semantics::frozen));
    if (config.lanes(pto::EngineKind::scalar) > 1)
      note("the reference misroutes instructions when scalar.count is above 1, so expect differences");
    if (config.price_policy() != davinci::PricePolicy::davincioo_v1)
      note("the reference has only the davincioo-v1 prices, so expect differences");
    return config;
  }

  oracle::Observations read_observations(InputFile file, const pto::Trace& trace) const {
    return reference_path_.empty() ? oracle::read_timestamps_csv(std::move(file))
                                   : oracle::read_dump(std::move(file), trace);
  }

  static davinci::Timeline take_timeline(RecordedRun& run) {
    davinci::Timeline timeline;
    for (RecordedCore& core : run.cores) timeline.cores[core.block] = std::move(core.executed);
    return timeline;
  }

  ConfigOptions config_;
  TraceOption trace_;
  RtlCompare rtl_;
  std::string backend_, reference_path_, expected_path_, summary_path_;
  bool json_ = false;
};

const Registration<CompareCommand> compare_command(
    {"compare", "Check a run against the reference simulator, saved timestamps, program order or the RTL",
     "gfsim compare --config davinci4.toml --trace softmax.pto"});

}  // namespace
}  // namespace gfsim::cli
