#include "reports/views/views.h"

#include <fmt/format.h>

#include "reports/views/kanata.h"
#include "reports/views/perfetto.h"
#include "reports/views/text_timeline.h"

namespace gfsim {

Views::Views(const ViewRequest& request) : request_(request), meters_(request.selection.cycles) {
  if (request.perfetto != nullptr)
    perfetto_ = std::make_unique<PerfettoWriter>(*request.perfetto, request.selection);
}

Views::~Views() = default;

RunOptions Views::observed(RunOptions options, bool of_trace) {
  options.on_machine = [this, of_trace, earlier = options.on_machine](std::uint32_t number,
                                                                      Machine& machine) {
    if (earlier) earlier(number, machine);
    if (runs_on_copies(machine.graph(), of_trace) && !request_.selection.has_block(number)) return;
    if (request_.report != nullptr) meters_.observe(number, machine);
    if (!perfetto_) return;
    if (!outline_) outline_.emplace(machine.graph());
    perfetto_->observe(number, machine, *outline_, of_trace);
  };
  return options;
}

Views::Written Views::write(const std::string& title, const analysis::RecordedRun& run,
                            const analysis::Explanation* explanation) {
  const Selection& selection = request_.selection;
  if (request_.any()) require_block(run, selection);
  Written written{request_.timeline ? text_timeline(run, selection) : ""};
  const auto tell = [&](std::string_view view, const Omissions& omissions) {
    for (const std::string& omission : omissions)
      written.notes.push_back(fmt::format("{} {}", view, omission));
  };
  if (request_.report != nullptr)
    tell("the report", write_run_report({title, &run, &meters_, explanation}, selection, *request_.report));
  if (perfetto_) tell("the Perfetto file", perfetto_->finish(run, explanation != nullptr));
  if (request_.pipeview != nullptr) tell("the Kanata file", write_kanata(run, selection, *request_.pipeview));
  return written;
}

}  // namespace gfsim
