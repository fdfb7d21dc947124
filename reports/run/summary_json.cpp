#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>
#include <utility>

#include "reports/run/rates.h"
#include "reports/run/summary.h"
#include "sim/graph_json.h"
#include "sim/model.h"

namespace gfsim {
namespace summary_file {

using Json = nlohmann::ordered_json;

Json config_object(const Config& config) {
  Json tables = {{"model", {{"topology", config.model().name}}}};
  for (const auto& [key, text, spec] : config.settings()) {
    Json* value = &tables;
    std::string_view rest = key;
    // A key that another one continues, as a graph's may, stays whole from there on.
    for (std::size_t dot = rest.find('.'); dot != rest.npos; dot = rest.find('.')) {
      if (config.find(std::string_view(key).substr(0, key.size() - rest.size() + dot)) != nullptr) break;
      value = &(*value)[std::string(rest.substr(0, dot))];
      rest.remove_prefix(dot + 1);
    }
    const bool is_word = spec->type == KeySpec::Type::choice || spec->type == KeySpec::Type::text;
    (*value)[std::string(rest)] = is_word ? Json(text) : Json::parse(text);
  }
  return tables;
}

Json deadlock_object(const Deadlock& deadlock) {
  return {{"cycle", deadlock.time}, {"waits", deadlock.waits}, {"raise", deadlock.raise}};
}

Json core_object(const CoreResult& core) {
  Json object = {
      {"block", core.block}, {"records", core.records}, {"retired", core.retired}, {"cycles", core.cycles}};
  if (!core.core.empty()) object.update({{"core", core.core}, {"begin", core.begin}});
  if (core.deadlock) object["deadlock"] = deadlock_object(*core.deadlock);
  if (core.stuck)
    object["deadlock"].update(
        {{"sequence", core.stuck->sequence}, {"opcode", pto::name_of(core.stuck->opcode)}});
  return object;
}

Json traffic_list(const std::vector<TerminalTraffic>& ends) {
  Json list = Json::array();
  for (const TerminalTraffic& end : ends) {
    list.push_back({{"name", end.path}, {"tokens", end.tokens}, {"first", nullptr}, {"last", nullptr}});
    if (end.tokens > 0) list.back().update({{"first", end.first}, {"last", end.last}});
  }
  return list;
}

void add_trace(Json& summary, const RunResult& result) {
  summary["opcode_counts"] = Json::object();
  for (std::size_t opcode = 0; opcode < pto::opcodes.size(); ++opcode) {
    const std::uint64_t count = result.opcode_counts[opcode];
    if (count > 0) summary["opcode_counts"][std::string(pto::opcodes[opcode].name)] = count;
  }
  for (const Caveat& caveat : result.caveats) summary[caveat.name] = caveat.count;
  summary["warnings"] = result.warnings();
  summary["multiply_accumulates"] =
      result.macs < 1e19 ? Json(static_cast<std::uint64_t>(result.macs)) : Json(result.macs);
  Json cores = Json::array();
  for (const CoreResult& core : result.cores) cores.push_back(core_object(core));
  summary["cores"] = std::move(cores);
  summary["exceptions"] = Json::array();
}

void add_tokens(Json& summary, const RunResult& result) {
  summary["sources"] = traffic_list(result.sources);
  summary["sinks"] = traffic_list(result.sinks);
  summary["gauges"] = Json::array();
  for (const Occupancy& gauge : std::span(result.occupancy).first(result.graph->gauges.size()))
    summary["gauges"].push_back(
        {{"name", gauge.name}, {"capacity", gauge.capacity}, {"mean", gauge.mean}, {"tokens", gauge.tokens}});
  summary["constants"] = result.graph->constants;
}

void add_figures(Json& summary, const RunResult& result) {
  const Rates rates(result);
  const auto add = [](Json& object, const char* name, const std::optional<double>& value) {
    if (value) object[name] = *value;
  };
  add(summary, "microseconds", rates.microseconds);
  add(summary, "tflops", rates.tflops);
  add(summary, "share_of_peak", rates.share_of_peak);
  add(summary, "mean_latency", rates.mean_latency);
  for (const Rates::Link& link : rates.links) {
    Json& object =
        summary["links"][link.name] = {{"bytes", link.bytes}, {"bytes_per_cycle", link.bytes_per_cycle}};
    add(object, "bytes_per_second", link.bytes_per_second);
    add(object, "share_of_peak", link.share_of_peak);
  }
  for (const Rates::Share& share : rates.shares) summary["shares"][share.name] = share.share;
  for (const TotalResult& own : result.totals) {
    if (own.total.kind != Description::Total::Kind::counts) {
      summary["totals"][own.total.name] = own.sum;
      continue;
    }
    Json& counts = summary["counts"][own.total.name] = Json::object();
    for (const auto& [value, count] : own.counts) counts[std::to_string(value)] = count;
  }
  for (const auto& [name, value] : result.figures) summary[name] = value;
  summary["utilization"] = Json::object();
  for (const std::string& kind : result.outline->kinds)
    summary["utilization"][kind] = result.utilization(kind);
  for (Occupancy& gauge : headline_gauges(result)) {
    for (char& c : gauge.name)
      c = c == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    summary["mean_" + gauge.name + "_occupancy"] = gauge.mean;
  }
}

std::uint64_t total_tokens(const std::vector<TerminalTraffic>& ends) {
  return std::transform_reduce(ends.begin(), ends.end(), std::uint64_t{0}, std::plus(),
                               std::mem_fn(&TerminalTraffic::tokens));
}

}  // namespace summary_file

nlohmann::ordered_json summary_object(const RunResult& result) {
  using namespace summary_file;
  const char* status = result.status == Status::finished ? "finished"
                       : result.deadlocked()             ? "deadlock"
                                                         : "stopped";
  Json summary = {{"format", result.of_trace ? "gfsim-summary" : "gfsim-graph-summary"},
                  {"format_version", summary_version},
                  {"graph", result.graph->name},
                  {"status", status}};
  if (result.of_trace) {
    summary["record_count"] = result.records;
  } else {
    summary.update({{"tokens_in", total_tokens(result.sources)}, {"tokens_out", total_tokens(result.sinks)}});
  }
  summary["simulated_cycles"] = result.deadlocked() ? Json() : Json(result.cycles);
  if (result.deadlock) summary["deadlock"] = deadlock_object(*result.deadlock);
  add_figures(summary, result);
  result.of_trace ? add_trace(summary, result) : add_tokens(summary, result);
  if (result.config) summary["config"] = config_object(*result.config);
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  summary["model_fingerprint"] = fingerprint(*result.graph);
  summary["backend"] = result.backend.name;
  summary["build_key"] = or_null(result.backend.build_key);
  summary["cache"] = or_null(result.backend.cache);
  return summary;
}

void write_summary(const nlohmann::ordered_json& summary, const RunResult& result, TextSink& out) {
  // No text can hold this, since a line end in it is escaped.
  constexpr std::string_view list = "\n  \"exceptions\": [";
  const std::string text =
      summary.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
  const std::size_t found = text.find(list), split = found == std::string::npos ? 0 : found + list.size();
  out.write(std::string_view(text).substr(0, split));
  const char* comma = "";
  for (const CoreResult& core : result.cores) {
    for (const InstructionEvent& raised : core.exceptions) {
      out.write(fmt::format("{}\n    {{\"block\": {}, \"sequence\": {}, \"opcode\": \"{}\", \"cycle\": {}}}",
                            std::exchange(comma, ","), core.block, raised.sequence,
                            pto::name_of(raised.opcode), raised.cycle));
    }
  }
  if (*comma != 0) out.write("\n  ");
  out.write(std::string_view(text).substr(split));
}

void write_summary(const RunResult& result, TextSink& out) {
  write_summary(summary_object(result), result, out);
}

std::string summary_json(const RunResult& result) {
  StringSink json;
  write_summary(result, json);
  return std::move(json.text);
}

}  // namespace gfsim
