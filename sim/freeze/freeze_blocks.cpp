#include <fmt/format.h>

#include <algorithm>

#include "sim/freeze/freeze_steps.h"
#include "support/error.h"
#include "support/nearest.h"

namespace gfsim::freezing {
namespace {

template <class Given, class Specs>
void refuse_unknown(const BlockView& block, std::string_view what, const Given& given, const Specs& specs) {
  std::vector<std::string_view> known;
  known.reserve(specs.size());
  for (const auto& spec : specs) known.push_back(spec.name);
  for (const auto& [name, value] : given) {
    if (std::ranges::find(known, name) != known.end()) continue;
    block.refuse(fmt::format("it has no {} '{}'{}", what, name,
                             known.empty() ? ", nor any other" : suggestion(name, known)));
  }
}

class Binder {
 public:
  Binder(Graph& graph, BlockNode& node) : graph_(graph), node_(node), view_(graph, node) {}

  void bind() {
    const BlockSpec& spec = *node_.spec;
    node_.binding.clear();
    check_range("its clock period", node_.period, 1, max_clock_period);
    refuse_unknown_names(view_);
    for (const PortSpec& port : spec.ports) bind_ports(port);
    for (const PortSpec& port : spec.ports) check_payloads(port);
    for (const ParamSpec& param : spec.params) bind_param(param);
  }

 private:
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> mend, Args&&... args) const {
    view_.refuse(fmt::format(mend, std::forward<Args>(args)...));
  }

  void check_range(std::string_view what, std::uint64_t value, std::uint64_t min, std::uint64_t max) const {
    freezing::check_range(view_, what, value, min, max);
  }

  std::uint64_t& bound(std::string_view name, std::string_view part = "") {
    return node_.binding[std::string(name).append(part)];
  }

  void bind_ports(const PortSpec& port) {
    const auto& queues = view_.queues(port.name);
    check_port_count(view_, port, queues.size());
    std::uint64_t rate = 0, bits = 0;
    for (const std::size_t queue : queues) {
      rate = std::max(rate, graph_.queues[queue].shape.rate);
      bits = std::max<std::uint64_t>(bits, graph_.layout_of(queue).bits());
    }
    bound(port.name, ".count") = queues.size();
    bound(port.name, ".banks") = (queues.size() + 63) / 64;
    bound(port.name, ".rate") = rate;
    bound(port.name, ".bits") = bits;
    bound(port.name, ".words") = (bits + 63) / 64;
  }

  void check_payloads(const PortSpec& port) const {
    const auto& queues = view_.queues(port.name);
    if (port.mixed || queues.empty()) return;
    const auto& carried = port.carries.empty() ? queues : view_.queues(port.carries);
    const QueueNode& first = graph_.queues[queues.front()];
    const QueueNode& model = carried.empty() ? first : graph_.queues[carried.front()];
    for (const std::size_t index : queues) {
      const QueueNode& queue = graph_.queues[index];
      if (queue.layout != model.layout) {
        refuse("{} carries {} and {} carries {}; give them the same payload, with a compute if need be",
               queue.name, graph_.layouts[queue.layout].name(), model.name,
               graph_.layouts[model.layout].name());
      }
      if (queue.shape.rate != first.shape.rate) {
        refuse("{} has rate {} and {} has rate {}; give them the same rate, with a queue if need be",
               queue.name, queue.shape.rate, first.name, first.shape.rate);
      }
    }
  }

  template <class Value>
  Value& value_of(const ParamSpec& param, Value initial = {}) {
    return of_type<Value>(view_, param,
                          node_.params.try_emplace(std::string(param.name), initial).first->second);
  }

  void bind_param(const ParamSpec& param) {
    const std::string name(param.name);
    switch (param.kind) {
      case ParamKind::structural:
        return check_range(name, bound(name) = value_of(param, param.initial), param.min, param.max);
      case ParamKind::constant:
        if (node_.params.contains(name)) refuse("'{}' belongs among the graph's constants", name);
        return check_range(name,
                           graph_.constants.try_emplace(node_.path + "." + name, param.initial).first->second,
                           param.min, param.max);
      case ParamKind::list:
        bound(name, ".count") = value_of<std::vector<std::uint64_t>>(param).size();
        for (const auto item : view_.list(name))
          check_range("an item of " + name, item, param.min, param.max);
        return;
      case ParamKind::policy:
        return bind_policy(param);
      case ParamKind::field:
        return bind_field(param);
      case ParamKind::expression:
        return bind_expression(param);
    }
  }

  void bind_policy(const ParamSpec& param) {
    const std::string& choice = value_of(param, std::string(param.choices.front()));
    bound(param.name) = position_of_choice(view_, param, choice);
  }

  const Field& field_named(const ParamSpec& param, const std::string& name) const {
    if (view_.queues(param.port).empty())
      refuse("'{}' needs a port in '{}'; connect one", param.name, param.port);
    const Layout& layout = view_.layout(param.port);
    try {
      return layout.at(name);
    } catch (const Error& error) {
      refuse("{}: {}", param.name, error.what());
    }
  }

  void bind_field(const ParamSpec& param) {
    const std::string& name = value_of<std::string>(param);
    if (name.empty() && param.min > 0) refuse("choose a field for '{}': {}", param.name, param.help);
    const Field field = name.empty() ? Field{} : field_named(param, name);
    check_range("the number of elements of " + name, field.count, param.min, param.max);
    bound(param.name, ".offset") = field.offset;
    bound(param.name, ".width") = field.width;
    bound(param.name, ".count") = field.count;
    bound(param.name, ".stride") = field.stride;
  }

  void bind_expression(const ParamSpec& param) {
    auto& [nodes, results] = value_of<Expression>(param);
    const std::string name(param.name);
    check_range("the number of results of " + name, bound(name, ".count") = results.size(), param.min,
                param.max);
    check_range("the number of operations in " + name, nodes.size(), 0, max_expression_nodes);
    for (const std::uint32_t result : results)
      view_.require(result < nodes.size(), "a result names no operation");
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      Expression::Node& node = nodes[i];
      for (std::size_t arg = 0; arg < node.args.size(); ++arg) {
        if (arg >= arity(node.op)) node.args[arg] = 0;
        view_.require(arg >= arity(node.op) || node.args[arg] < i, "an operation may use only earlier ones");
      }
      if (node.op == Op::constant && !graph_.constants.contains(node.name)) {
        refuse("{} uses the constant '{}', which has no value", name, node.name);
      }
      if (node.op != Op::field) continue;
      const Field& whole = field_named(param, node.name);
      check_range("the element read of " + node.name, node.value, 0, whole.count - 1);
      node.field = {whole.offset + static_cast<std::uint32_t>(node.value) * whole.stride, whole.width, 1,
                    whole.stride};
    }
  }

  Graph& graph_;
  BlockNode& node_;
  BlockView view_;
};

}  // namespace

void refuse_unknown_names(const BlockView& block) {
  refuse_unknown(block, "port group", block.node.ports, block.node.spec->ports);
  refuse_unknown(block, "parameter", block.node.params, block.node.spec->params);
}

void check_range(const BlockView& block, std::string_view what, std::uint64_t value, std::uint64_t min,
                 std::uint64_t max) {
  if (value >= min && value <= max) return;
  block.refuse(fmt::format("{} is {}; make it {}", what, value,
                           min == max ? std::to_string(min) : fmt::format("{} to {}", min, max)));
}

void check_port_count(const BlockView& block, const PortSpec& port, std::size_t count) {
  check_range(block, fmt::format("the number of ports in '{}'", port.name), count, port.min, port.max);
}

std::size_t position_of_choice(const BlockView& block, const ParamSpec& param, const std::string& choice) {
  const auto found = std::ranges::find(param.choices, choice);
  if (found == param.choices.end())
    block.refuse(fmt::format("{} cannot be '{}'{}", param.name, choice, suggestion(choice, param.choices)));
  return static_cast<std::size_t>(found - param.choices.begin());
}

void bind(Graph& graph, BlockNode& node) { Binder(graph, node).bind(); }

}  // namespace gfsim::freezing
