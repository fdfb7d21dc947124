#include "reports/views/graph_perfetto.h"

#include <fmt/format.h>

#include "blocks/engine/engine.h"
#include "blocks/observe/observe.h"
#include "support/text.h"

namespace gfsim {
namespace {

// Perfetto reads numbers as doubles, so those that a double would round are strings.
std::string exact_json_number(Word value) {
  return value >> std::numeric_limits<double>::digits == 0 ? std::to_string(value)
                                                           : fmt::format("\"{}\"", value);
}

// A token's fields as the members of a JSON object. An array ends at its last element that is not 0.
std::string token_members(const Layout& layout, const Word* token) {
  std::string text;
  for (const NamedField& field : layout.fields()) {
    text.append(text.empty() ? "\"" : ",\"").append(field.name).append(field.count == 1 ? "\":" : "\":[");
    std::size_t count = field.count;
    while (count > 1 && field.get(token, count - 1) == 0) --count;
    for (std::size_t i = 0; i < count; ++i)
      text.append(i == 0 ? "" : ",").append(exact_json_number(field.get(token, i)));
    if (field.count != 1) text += ']';
  }
  return text;
}

}  // namespace

void GraphPerfetto::Swimlane::change(Time now, std::uint64_t /*entered*/, std::uint64_t left) {
  if (left > 0) end_oldest(now, "");
}

void GraphPerfetto::Swimlane::end_oldest(Time now, std::string_view more_args) {
  const auto& [start, fields] = running.at(0);
  if (owner.cycles_.overlaps(start, now))
    owner.trace_.slice(track, name, start, now, more_args,
                       more_args.empty() || fields.empty() ? "" : std::string_view(","), fields);
  running.erase(running.begin());
}

void GraphPerfetto::add_swimlanes(Machine& machine, const BlockNode& engine) {
  const std::uint64_t process = trace_.add_process(engine.path);
  const std::vector<std::size_t>& inputs = engine.ports.at("in");
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Layout& layout = machine.graph().layout_of(inputs[i]);
    Swimlane& lane = swimlanes_.emplace_back(
        *this, trace_.add_track(process, fmt::format("{}[{}]", engine.path, i)), layout.name());
    machine.gauge(engine.first_gauge + i).tap(lane);
    machine.watch(inputs[i], Transfer::pop, [this, &lane, &layout](Time now, const Word* token) {
      lane.running.emplace_back(now, now < cycles_.end ? token_members(layout, token) : "");
    });
  }
}

void GraphPerfetto::add_transfers(Machine& machine, const std::string& name, std::size_t queue) {
  const std::uint64_t process = trace_.add_process(name);
  const Layout& layout = machine.graph().layout_of(queue);
  for (const Transfer transfer : {Transfer::push, Transfer::pop}) {
    const ChromeTrace::Track track =
        trace_.add_track(process, name + (transfer == Transfer::push ? " pushes" : " pops"));
    machine.watch(queue, transfer, [this, track, name, &layout](Time now, const Word* token) {
      if (cycles_.contains(now)) trace_.instant(track, name, now, token_members(layout, token));
    });
  }
}

void GraphPerfetto::observe(Machine& machine) {
  const Graph& graph = machine.graph();
  for (const BlockNode& block : graph.blocks)
    if (block.spec == &engine_spec()) add_swimlanes(machine, block);
  for (const auto& [name, watched] : observed_queues(graph)) add_transfers(machine, name, watched.queue);
  occupancy_ = trace_.add_process("occupancy");
  for (std::size_t i = 0; i < graph.gauges.size(); ++i) {
    const GaugeNode& gauge = graph.gauges[i];
    if (graph.blocks[gauge.block].spec != &engine_spec())
      trace_.add_counter(occupancy_, gauge.name, machine, i);
  }
  for (std::size_t i = 0; i < graph.queues.size(); ++i)
    trace_.add_counter(occupancy_, graph.queues[i].name, machine, graph.gauges.size() + i);
}

Omissions GraphPerfetto::finish(Time end) {
  trace_.end_counters(occupancy_, end);
  for (Swimlane& lane : swimlanes_)
    if (!lane.running.empty()) lane.end_oldest(end, "\"unfinished\":true");
  Omissions omissions;
  if (const Selection selection{cycles_}; selection.narrows())
    omissions.push_back(
        fmt::format("is narrowed by {}; the run takes {}", selection.text(), counted(end, "cycle")));
  trace_.finish(omissions);
  return omissions;
}

}  // namespace gfsim
