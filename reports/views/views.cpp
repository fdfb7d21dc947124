#include "reports/views/views.h"

#include <fmt/format.h>

#include "reports/streamed_run.h"
#include "reports/views/kanata.h"
#include "reports/views/perfetto.h"
#include "reports/views/text_timeline.h"
#include "support/error.h"
#include "support/text.h"
#include "topologies/davinci/topology.h"

namespace gfsim {

void Views::require_block(const pto::Trace& trace) const {
  if (!request_.any() || !request_.selection.block) return;
  const std::uint32_t block = *request_.selection.block;
  if (trace.blocks.contains(block) || trace.blocks.empty()) return;
  const std::uint32_t first = trace.blocks.begin()->first, last = trace.blocks.rbegin()->first;
  throw Error(fmt::format("--block {}: {} has no such block; it has {}", block, trace.name,
                          first == last
                              ? fmt::format("only block {}", first)
                              : fmt::format("{} blocks, from {} to {}", trace.blocks.size(), first, last)));
}

Views::Views(const ViewRequest& request) : request_(request), levels_(request.selection.cycles) {
  if (request.perfetto != nullptr)
    perfetto_ = std::make_unique<PerfettoWriter>(*request.perfetto, request.selection);
}

Views::~Views() = default;

davinci::RunOptions Views::observed(const davinci::Config& config, davinci::RunOptions options) {
  options.on_core = [&, earlier = options.on_core](std::uint32_t block, Machine& machine) {
    if (earlier) earlier(block, machine);
    if (!request_.selection.has_block(block)) return;
    if (labels_.empty()) labels_ = davinci::Landmarks(machine.graph(), config).labels;
    if (perfetto_) perfetto_->observe(block, machine, labels_);
    if (request_.report != nullptr) levels_.observe(block, machine, labels_);
  };
  return options;
}

RecordedRun Views::record(const davinci::Config& config, std::shared_ptr<const pto::Trace> trace,
                          davinci::RunOptions options) {
  require_block(*trace);
  return record_run(config, std::move(trace), observed(config, std::move(options)));
}

RecordedRun Views::record(const davinci::Config& config, pto::Reader& reader, davinci::RunOptions options,
                          Keep keep) {
  if (request_.perfetto != nullptr || request_.pipeview != nullptr) keep = std::max(keep, Keep::producers);
  if (request_.report != nullptr) keep = std::max(keep, Keep::prices);
  RecordedRun run = record_stream(config, reader, observed(config, std::move(options)), keep);
  require_block(*run.trace);
  return run;
}

Omissions Views::write_report(const std::string& title, const RecordedRun& run,
                              const Explanation* explanation) {
  std::optional<Explanation> own;
  if (explanation == nullptr && run.result.deadlocked() == nullptr) explanation = &own.emplace(explain(run));
  return write_run_report(title, {run, levels_, explanation}, request_.selection, *request_.report);
}

Views::Written Views::write(const std::string& title, const RecordedRun& run,
                            const Explanation* explanation) {
  Written written{request_.timeline ? text_timeline(run, request_.selection) : ""};
  const auto tell = [&](std::string_view view, const Omissions& omissions) {
    for (const std::string& omission : omissions)
      written.notes.push_back(fmt::format("{} {}", view, omission));
  };
  if (request_.report != nullptr) tell("the report", write_report(title, run, explanation));
  if (perfetto_)
    tell("the Perfetto file", perfetto_->finish(run, explanation != nullptr ? &explanation->path : nullptr));
  if (request_.pipeview != nullptr)
    tell("the Kanata file", write_kanata(run, request_.selection, *request_.pipeview));
  return written;
}

}  // namespace gfsim
