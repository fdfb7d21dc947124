#include "reports/views/perfetto.h"

#include "reports/views/stages.h"
#include "support/text.h"
#include "topologies/davinci/topology.h"

namespace gfsim {

void PerfettoWriter::observe(std::uint32_t block, Machine& machine, std::span<const std::string> labels) {
  const std::uint64_t process = processes_[block] = trace_.add_process();
  for (std::size_t gauge = 0; gauge < machine.graph().gauges.size(); ++gauge) {
    if (labels[gauge] == "rob" || labels[gauge].starts_with("window."))
      trace_.add_counter(process, labels[gauge], machine, gauge);
  }
}

void PerfettoWriter::write_core(const SelectedCore& selected, const davinci::Config& config) {
  using enum davinci::Stage;
  const RecordedCore& core = selected.core;
  const std::uint64_t process = processes_.at(core.block);
  trace_.name_process(process, "core " + std::to_string(core.block));
  trace_.end_counters(process, selected.result.cycles);
  std::vector<ChromeTrace::Track> tracks;
  for (const davinci::Lane& lane : davinci::lanes_of(config))
    tracks.push_back(trace_.add_track(process, lane.name()));
  const LaneIndex lane_of(config);
  const auto is_shown = [&](const davinci::Executed& at) {
    return selection_.cycles.overlaps(at[start], at[complete]);
  };

  for (std::uint32_t position = selected.first; position < selected.last; ++position) {
    const davinci::Executed& at = core.executed[position];
    if (!is_shown(at)) continue;
    ++shown_;
    const ChromeTrace::Track& track = tracks[lane_of(at)];
    trace_.slice(track, pto::name_of(at.opcode), at[start], at[complete], "\"sequence\":", at.sequence,
                 ",\"alloc\":", at[alloc], ",\"issue\":", at[issue], ",\"retire\":", at[retire]);
    for (const std::uint32_t earlier : core.producers.of(position)) {
      const davinci::Executed& producer = core.executed[earlier];
      if (!is_shown(producer)) {
        ++arrows_from_outside_;
      } else if (producer[start] > at[start]) {
        ++arrows_backwards_;
      } else {
        trace_.arrow(tracks[lane_of(producer)], std::min(producer[complete] - 1, at[start]), track,
                     at[start]);
      }
    }
  }
}

void PerfettoWriter::write_path(const CriticalPath& path, const RecordedCore& core) {
  const ChromeTrace::Track track = trace_.add_track(processes_.at(path.block), "critical path");
  std::map<Cause, std::string> names;
  for (const CauseCycles& share : path.causes) names[share.cause] = share.cause.name();
  for (const PathStep& step : path.steps) {
    if (selection_.cycles.overlaps(step.begin, step.end))
      trace_.slice(track, names.at(step.cause), step.begin, step.end,
                   "\"through\":", core.executed[step.position].sequence);
  }
}

Omissions PerfettoWriter::finish(const RecordedRun& run, const CriticalPath* path) {
  for (const SelectedCore& selected : select_cores(run, selection_)) write_core(selected, run.result.config);
  if (path != nullptr && selection_.has_block(path->block)) write_path(*path, run.cores[path->core]);
  Omissions omissions = omitted_instructions(run, selection_, shown_);
  omit_arrows(omissions, arrows_from_outside_);
  if (arrows_backwards_ > 0) {
    omissions.push_back("leaves out " + counted(arrows_backwards_, "arrow") +
                        " that would point back in time: frozen semantics let the consumer start first");
  }
  trace_.finish(omissions);
  return omissions;
}

}  // namespace gfsim
