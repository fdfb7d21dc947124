#include "backends/rtl/verilog/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "backends/rtl/verilog/payloads.h"

namespace gfsim::rtl {
namespace {

class ParameterList {
 public:
  explicit ParameterList(const BlockView& block) : block_(block) {
    number("period", "", block.node.period);
    for (const PortSpec& port : block.node.spec->ports) add_group(port.name);
    for (const ParamSpec& param : block.node.spec->params) add_param(param);
  }

  std::vector<std::pair<std::string, std::string>> items;

 private:
  void add(std::string_view name, std::string_view part, std::string value) {
    std::string full = std::string(name).append(part);
    for (char& c : full) c = static_cast<char>(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
    items.emplace_back(std::move(full), std::move(value));
  }

  void number(std::string_view name, std::string_view part, std::uint64_t value) {
    add(name, part, (value >> 31 == 0 ? "" : "64'd") + std::to_string(value));
  }

  void list(std::string_view name, std::string_view part, const std::vector<std::uint64_t>& values) {
    std::string text;
    for (const std::uint64_t value : std::views::reverse(values))
      text += fmt::format("{}64'd{}", text.empty() ? "" : ", ", value);
    add(name, part, values.empty() ? "64'd0" : "{" + text + "}");
  }

  void add_group(std::string_view group) {
    const GroupShape shape(block_, group);
    number(group, "_count", shape.count);
    number(group, "_rate", shape.rate);
    number(group, "_bits", shape.bits);
    number(group, "_lanes", shape.lanes());
    number(group, "_period", period_of(block_, group));

    std::vector<std::uint64_t> rates, ports, offsets, widths, counts, strides;
    for (const std::size_t queue : block_.queues(group)) {
      for (const Field& field : block_.graph.layout_of(queue).fields()) {
        ports.push_back(rates.size());
        offsets.push_back(field.offset);
        widths.push_back(field.width);
        counts.push_back(field.count);
        strides.push_back(field.stride);
      }
      rates.push_back(block_.graph.queues[queue].shape.rate);
    }
    list(group, "_rates", rates);
    number(group, "_fields", ports.size());
    list(group, "_field_ports", ports);
    list(group, "_field_offsets", offsets);
    list(group, "_field_widths", widths);
    list(group, "_field_counts", counts);
    list(group, "_field_strides", strides);
  }

  void add_param(const ParamSpec& param) {
    const std::string_view name = param.name;
    if (param.kind == ParamKind::constant) return;
    if (param.kind == ParamKind::structural || param.kind == ParamKind::policy)
      return number(name, "", block_.number(name));
    number(name, "_count", block_.number(std::string(name) + ".count"));
    if (param.kind == ParamKind::list) list(name, "", block_.list(name));
    if (param.kind != ParamKind::field) return;
    const Field field = block_.field(name);
    number(name, "_offset", field.offset);
    number(name, "_width", std::max(field.width, 1U));
    number(name, "_stride", std::max(field.stride, 1U));
  }

  const BlockView& block_;
};

}  // namespace

GroupShape::GroupShape(const BlockView& block, std::string_view group)
    : count(block.queues(group).size()),
      rate(count == 0 ? 1 : block.number(std::string(group) + ".rate")),
      bits(count == 0 ? 1 : wire_bits(block.number(std::string(group) + ".bits"))) {}

Time period_of(const BlockView& block, std::string_view group) {
  const auto& queues = block.queues(group);
  return queues.empty() ? block.node.period : block.graph.queues[queues.front()].period;
}

std::vector<std::pair<std::string, std::string>> parameters_of(const BlockView& block) {
  return ParameterList(block).items;
}

}  // namespace gfsim::rtl
