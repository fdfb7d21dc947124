#include "backends/run/workload.h"

#include <algorithm>

#include "traces/feed/chip/vocabulary.h"
#include "traces/feed/packer.h"
#include "traces/feed/transfers.h"

namespace gfsim {

Workload Workload::of_trace(pto::Reader& reader, std::span<const FrozenGraph> graphs) {
  const auto has_units = [](const FrozenGraph& graph) { return graph->description.has_units(); };
  if (!graphs.empty() && std::ranges::all_of(graphs, has_units))
    return {.name = reader.name(),
            .chip = std::make_shared<const pto::chip::Program>(pto::chip::Program::read(reader))};
  if (std::ranges::any_of(graphs, has_units))
    return of_trace(std::make_shared<const pto::Trace>(pto::load_trace(reader)));
  std::vector<pto::Semantics> semantics;
  std::uint32_t horizon = 1;
  for (const FrozenGraph& graph : graphs) {
    const pto::FlowRequest request(*graph);
    if (std::ranges::count(semantics, request.semantics) == 0) semantics.push_back(request.semantics);
    horizon = std::max(horizon, request.horizon);
  }
  if (std::ranges::any_of(graphs, [](const FrozenGraph& graph) { return pto::asks_for_transfers(*graph); })) {
    Workload kept = of_trace(std::make_shared<const pto::Trace>(pto::load_trace(reader)));
    for (const pto::Semantics each : semantics)
      kept.programs.push_back(std::make_shared<const pto::Program>(pto::decode(*kept.trace, each, horizon)));
    return kept;
  }
  Workload workload{reader.name()};
  for (auto& [each, program] : pto::decode_under(semantics, reader, horizon))
    workload.programs.push_back(std::make_shared<const pto::Program>(std::move(program)));
  return workload;
}

Workload Workload::of_trace(std::shared_ptr<const pto::Trace> trace) {
  Workload workload{trace->name};
  workload.trace = std::move(trace);
  return workload;
}

std::shared_ptr<const pto::Program> Workload::program_for(const Graph& graph, std::uint32_t reach) const {
  const pto::FlowRequest request(graph);
  for (const auto& program : programs) {
    if (request.is_served_by(*program)) return program;
  }
  if (!trace) throw std::invalid_argument("the trace was decoded for other graphs than this one");
  return std::make_shared<const pto::Program>(
      pto::decode(*trace, request.semantics, reach * request.horizon));
}

std::shared_ptr<const pto::chip::Program> Workload::chip_program() const {
  if (chip) return chip;
  if (!trace) throw std::invalid_argument("the trace was decoded for other graphs than this one");
  return std::make_shared<const pto::chip::Program>(pto::chip::Program::of(*trace));
}

void Workload::prepare_for(const Graph& graph) {
  if (graph.description.has_units()) {
    chip = chip_program();
    return;
  }
  const std::shared_ptr<const pto::Program> program = program_for(graph, 2);
  if (std::ranges::count(programs, program) == 0) programs.push_back(program);
}

Workload Workload::of_tokens(const TokenRecipe& recipe) {
  return {.name = "generated tokens",
          .tokens = [recipe](const FrozenGraph& graph) { return generate_tokens(graph, recipe); }};
}

Workload Workload::of_token_file(const std::string& path) {
  return {.name = path,
          .tokens = [path](const FrozenGraph& graph) { return read_tokens(graph, InputFile(path)); }};
}

}  // namespace gfsim
