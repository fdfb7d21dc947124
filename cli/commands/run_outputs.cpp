#include "cli/commands/run_outputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "reports/run/summary.h"
#include "support/nearest.h"
#include "support/text.h"

namespace gfsim::cli {
namespace {

// [QUEUE:]FIELD. With no queue, the tokens that go to the sinks are counted.
Description::Total counts_of(const Graph& graph, const std::string& request) {
  const std::size_t colon = request.find(':');
  Description::Total total{request, Description::Total::Kind::counts, {}, request.substr(colon + 1)};
  if (colon != std::string::npos) total.queues = {request.substr(0, colon)};
  for (const Terminal& sink :
       colon == std::string::npos ? terminals(graph, Role::sink) : std::vector<Terminal>()) {
    if (sink.layout->find(total.field) != nullptr) total.queues.push_back(graph.queues[sink.queue].name);
  }
  if (total.queues.empty())
    throw Error(fmt::format("--count-by: no sink takes a field '{0}'; name a queue that has it, as QUEUE:{0}",
                            printable(total.field)));
  return total;
}

// Only a record puts the units of a block into program order, or follows tokens with no id on the RTL.
bool can_stream_timestamps(const Graph& graph) {
  const auto has_id = [](const Terminal& source) {
    return source.layout->find("id") || source.layout->find("sequence");
  };
  return !graph.description.has_units() && std::ranges::all_of(terminals(graph, Role::source), has_id);
}

TokenCallback writing_to(OutputFile* file, std::string_view key) {
  if (file == nullptr) return {};
  return [file, key](const Terminal& place, Time time, const Word* token) {
    file->write(token_line(place, time, token, key));
  };
}

}  // namespace

Options RunOutputs::options() {
  return {{"--summary-out", &summary_path_, "FILE", "Write the summary as JSON"},
          {"--timestamps-out", &timestamps_path_, "FILE",
           "Write each instruction's or token's timestamps as CSV"},
          {"--columns", &column_list_, "NAME,...",
           fmt::format("Add columns to the timestamps of a trace: all, or any of {}",
                       fmt::join(further_timestamp_columns, ", "))},
          {"--occupancy-out", &occupancy_path_, "FILE",
           "Write how full each queue, window and engine was, as CSV"},
          {"--occupancy-series-out", &series_path_, "FILE", "Write the same over time, as CSV"},
          {"--interval", &interval_, "CYCLES",
           "How long each row of that file is; by default, it has up to 1,024"},
          {"--count-by", &counted_fields_, "[QUEUE:]FIELD",
           "Count tokens by a field, at the sinks or in a queue; may be repeated"},
          {"--tokens-out", &sink_tokens_path_, "FILE",
           "On tokens: write those that the sinks take, as JSON Lines"},
          {"--observed-out", &observed_path_, "FILE", "On tokens: write what each observe sees, likewise"}};
}

void RunOutputs::check_columns(bool of_trace) {
  if (column_list_.empty()) return;
  if (timestamps_path_.empty() || !of_trace) throw Error("--columns goes with --timestamps-out and --trace");
  const std::vector<std::string_view> known(further_timestamp_columns.begin(),
                                            further_timestamp_columns.end());
  if (column_list_ == "all") return columns_.assign(known.begin(), known.end());
  std::istringstream list(column_list_);
  for (std::string typed; std::getline(list, typed, ',');) {
    const std::string& name = columns_.emplace_back(trimmed(typed));
    if (std::ranges::count(known, name) == 0)
      throw Error(
          fmt::format("--columns: there is no column '{}'{}", printable(name), suggestion(name, known)));
  }
}

void RunOutputs::open(Outputs& outputs, const Graph& graph, bool of_trace, RunOptions& run) {
  check_columns(of_trace);
  if (interval_ != 0 && series_path_.empty()) throw Error("--interval goes with --occupancy-series-out");
  if (of_trace && !(sink_tokens_path_ + observed_path_).empty())
    throw Error("--tokens-out and --observed-out are for tokens, and do not go with --trace");
  for (const std::string& request : counted_fields_) run.totals.push_back(counts_of(graph, request));

  summary_ = outputs.open(summary_path_);
  run.keep_exceptions = run.keep_exceptions || summary_ != nullptr;
  occupancy_ = outputs.open(occupancy_path_);
  run.meter_everything = occupancy_ != nullptr;
  run.on_token = writing_to(outputs.open(sink_tokens_path_), "@sink");
  run.on_observed = writing_to(outputs.open(observed_path_), "@observe");
  timestamps_ = outputs.open(timestamps_path_);
  if (timestamps_ != nullptr && of_trace && columns_.empty() && can_stream_timestamps(graph))
    run.listeners.push_back(&streamed_timestamps_.emplace(graph, *timestamps_));
  series_file_ = outputs.open(series_path_);
  if (series_file_ != nullptr)
    run.observe([&series = series_.emplace(interval_)](std::uint32_t block, Machine& machine) {
      series.observe(block, machine);
    });
}

void RunOutputs::write_record(const analysis::RecordedRun& run) const {
  if (need_a_record()) write_timestamps(run, columns_, *timestamps_);
}

void RunOutputs::finish(const RunResult& result) {
  if (streamed_timestamps_) streamed_timestamps_->finish();
  if (summary_ != nullptr) write_summary(result, *summary_);
  if (occupancy_ != nullptr) write_occupancy(result, *occupancy_);
  if (series_) series_->write(result, *series_file_);
}

}  // namespace gfsim::cli
