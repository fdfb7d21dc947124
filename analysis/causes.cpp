#include "analysis/causes.h"

#include <fmt/format.h>

namespace gfsim::analysis {

std::uint32_t CauseTable::number_of(Word key, auto&& describe) {
  if (const auto known = numbers_.find(key); known != numbers_.end()) return known->second;
  Cause cause = describe();
  if (!cause.key.empty()) keys.insert(cause.key);
  const auto [named, is_new] = numbers_by_name_.try_emplace(cause.name, causes.size());
  if (is_new) causes.push_back({std::move(cause)});
  return numbers_[key] = named->second;
}

std::uint32_t CauseTable::of_wait(Wait wait, std::uint16_t lane) {
  return number_of(Word{1} << 63 | Word{wait.reason} << 48 | static_cast<Word>(wait.kind) << 40 |
                       Word{wait.subject} << 16 | lane,
                   [&] { return describe(wait, lane); });
}

std::uint32_t CauseTable::of_service(Cause::Kind kind, std::uint16_t lane, pto::Opcode opcode) {
  return number_of(static_cast<Word>(kind) << 40 | static_cast<Word>(opcode) << 16 | lane, [&] {
    const std::string& lane_kind = run_.outline->lanes[lane].kind;
    const std::string what(run_.of_trace ? pto::name_of(opcode) : "");
    if (kind == Cause::Kind::imbalance) return Cause{kind, "lane imbalance: " + lane_kind, lane_kind};
    if (kind == Cause::Kind::execution)
      return Cause{kind, fmt::format("execution: {}{}{}", lane_kind, what.empty() ? "" : " ", what),
                   lane_kind, what};
    return Cause{
        kind, fmt::format("waiting for engine: {}{}{}", lane_kind, what.empty() ? "" : ", busy with ", what),
        lane_kind, what};
  });
}

Cause CauseTable::describe(Wait wait, std::uint16_t lane) const {
  using enum Cause::Kind;
  const Graph& graph = *run_.graph;
  const Outline& outline = *run_.outline;
  const auto named = [&](Cause cause, const std::string& subject, std::string_view aspect) {
    const auto& given = graph.description.causes;
    auto found = given.find(subject + std::string(aspect));
    if (found == given.end()) found = given.find(subject);
    if (found == given.end()) return cause;
    constexpr std::string_view placeholder = "{kind}";
    cause.name = found->second;
    if (const std::size_t at = cause.name.find(placeholder); at != std::string::npos)
      cause.name.replace(at, placeholder.size(), lane == no_lane ? "no lane" : outline.lanes[lane].kind);
    return cause;
  };
  const auto of_queue = [&](Cause::Kind kind, const std::string& words, std::string_view aspect,
                            const char* size) {
    const std::string& name = graph.queues[wait.subject].name;
    // A `queue` block shapes its own output.
    const BlockView producer(graph, graph.blocks[graph.queues[wait.subject].producer]);
    const std::string key = producer.node.spec->kind == "queue" ? producer.key_of(size + 1) : name + size;
    return named({kind, words + outline.labels[graph.gauges.size() + wait.subject], "", "", key}, name,
                 aspect);
  };
  const auto of_block = [&](Cause::Kind kind, const std::string& words, std::string_view aspect) {
    const std::string& path = graph.blocks[wait.subject].path;
    const BlockView block(graph, graph.blocks[wait.subject]);
    const BlockSpec& spec = *block.node.spec;
    std::string_view size =
        spec.relieved_by.empty() && !spec.gauges.empty() ? spec.gauges[0].capacity : spec.relieved_by;
    if (kind != resource) size = "";
    return named({kind, words + path, "", "", size.empty() ? "" : block.key_of(size)}, path, aspect);
  };
  if (wait.reason != 0) {
    const std::string& path =
        graph.blocks[wait.kind == Wait::Kind::service ? graph.gauges[wait.subject].block : wait.subject].path;
    const std::string aspect = fmt::format(":{}", unsigned{wait.reason});
    return named({latency, "waiting in: " + path + aspect}, path, aspect);
  }
  switch (wait.kind) {
    case Wait::Kind::queue_latency:
      return of_queue(latency, "latency: ", ":latency", ".latency");
    case Wait::Kind::queue_full:
      return of_queue(resource, "full: ", ":full", ".depth");
    case Wait::Kind::queue_rate:
      return of_queue(rate, "rate: ", ":rate", ".rate");
    case Wait::Kind::gauge_full:
    case Wait::Kind::service: {
      const GaugeNode& gauge = graph.gauges[wait.subject];
      if (wait.kind == Wait::Kind::service)
        return named({latency, "service: " + outline.labels[wait.subject]}, gauge.name, ":service");
      const std::string_view size = gauge.spec->capacity;
      return named({resource, "full: " + outline.labels[wait.subject], "", "",
                    size.empty() ? "" : BlockView(graph, graph.blocks[gauge.block]).key_of(size)},
                   gauge.name, "");
    }
    case Wait::Kind::not_before:
      return of_block(not_before, "held back at: ", ":not_before");
    case Wait::Kind::delay:
      return of_block(latency, "latency: ", ":latency");
    case Wait::Kind::wakeup:
    case Wait::Kind::place:
      return of_block(resource, "waiting in: ", "");
    case Wait::Kind::turn:
      return of_block(rate, "taking turns in: ", "");
    default:
      return {latency, "pipeline latency"};
  }
}

}  // namespace gfsim::analysis
