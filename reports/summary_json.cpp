#include <nlohmann/json.hpp>

#include "reports/summary.h"
#include "sim/graph_json.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;

ordered_json resolved_config(const davinci::Config& config) {
  ordered_json tables;
  for (const davinci::KeySpec& spec : davinci::key_specs()) {
    const std::size_t dot = spec.name.find('.');
    ordered_json& value =
        tables[std::string(spec.name.substr(0, dot))][std::string(spec.name.substr(dot + 1))];
    value = config[spec.key];
    if (spec.type == davinci::KeySpec::Type::flag) value = config[spec.key] != 0;
    if (spec.type == davinci::KeySpec::Type::choice) value = spec.text(config[spec.key]);
  }
  return tables;
}

ordered_json core_summary(const davinci::CoreResult& core) {
  ordered_json summary = {
      {"block", core.block}, {"records", core.records}, {"retired", core.retired}, {"cycles", core.cycles}};
  if (core.deadlock) summary["deadlock"] = {{"waits", core.deadlock->waits}, {"raise", core.deadlock->raise}};
  return summary;
}

}  // namespace

void add_model_identity(nlohmann::ordered_json& summary, const Graph& graph, const BackendInfo& backend) {
  const auto or_null = [](const std::string& text) {
    return text.empty() ? ordered_json() : ordered_json(text);
  };
  summary["model_fingerprint"] = fingerprint(graph);
  summary["backend"] = backend.name;
  summary["build_key"] = or_null(backend.build_key);
  summary["cache"] = or_null(backend.cache);
}

nlohmann::ordered_json summary_object(const davinci::RunResult& result) {
  ordered_json summary = {{"format", "gfsim-summary"},
                          {"format_version", summary_format_version},
                          {"status", result.deadlocked() != nullptr ? "deadlock" : "finished"},
                          {"record_count", result.records},
                          {"simulated_cycles", result.cycles},
                          {"opcode_counts", ordered_json::object()},
                          {"flat_priced", result.flat_priced()},
                          {"unexplained_reads", result.unexplained_reads}};
  for (std::size_t opcode = 0; opcode < pto::opcodes.size(); ++opcode) {
    const std::uint64_t count = result.opcode_counts[opcode];
    if (count > 0) summary["opcode_counts"][std::string(pto::opcodes[opcode].name)] = count;
  }
  for (std::size_t kind = 0; kind < pto::engine_names.size(); ++kind) {
    summary["utilization"][std::string(pto::engine_names[kind])] =
        result.utilization(static_cast<pto::EngineKind>(kind));
  }
  summary["mean_rob_occupancy"] = result.mean_of("rob");
  ordered_json cores = ordered_json::array(), exceptions = ordered_json::array();
  for (const davinci::CoreResult& core : result.cores) {
    cores.push_back(core_summary(core));
    for (const davinci::Exception& raised : core.exceptions) {
      exceptions.push_back({{"block", core.block},
                            {"sequence", raised.sequence},
                            {"opcode", pto::name_of(raised.opcode)},
                            {"cycle", raised.cycle}});
    }
  }
  summary["cores"] = std::move(cores);
  summary["exceptions"] = std::move(exceptions);
  summary["config"] = resolved_config(result.config);
  add_model_identity(summary, *result.graph, result.backend);
  return summary;
}

std::string summary_json(const davinci::RunResult& result) { return summary_object(result).dump(2) + "\n"; }

}  // namespace gfsim
