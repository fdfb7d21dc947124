#include <algorithm>

#include "sim/builder/draft.h"
#include "sim/builder/system.h"
#include "sim/freeze/freeze_steps.h"
#include "support/error.h"

namespace gfsim {

struct BlockBuilder::Call {
  Draft& draft() const { return *system.draft_; }
  BlockView view() const { return {draft().graph, *node}; }

  System system;
  std::shared_ptr<BlockNode> node;
  ByName<Wires> wires = {};
  ByName<std::size_t> counts = {};
  std::optional<Layout> payload = {};
  std::optional<std::uint64_t> rate = {};
};

BlockBuilder::BlockBuilder(const System& system, std::shared_ptr<BlockNode> node)
    : call_(std::make_shared<Call>(Call{system, std::move(node)})) {}

BlockBuilder& BlockBuilder::input(std::string_view group, const Wire& wire) {
  if (wire.draft_ != call_->system.draft_)
    throw Error(path() + ": its input belongs to another System; build both in one");
  attach(group, wire);
  return *this;
}

BlockBuilder& BlockBuilder::set(std::string_view param, ParamValue value) {
  BlockNode& node = *call_->node;
  const auto spec = std::ranges::find(node.spec->params, param, &ParamSpec::name);
  if (spec != node.spec->params.end() && spec->kind == ParamKind::constant) {
    call_->draft().graph.constants[node.path + "." + std::string(param)] = std::get<std::uint64_t>(value);
  } else {
    node.params[std::string(param)] = std::move(value);
  }
  return *this;
}

BlockBuilder& BlockBuilder::set_if_given(std::string_view param, std::optional<std::uint64_t> value) {
  return value ? set(param, *value) : *this;
}

BlockBuilder& BlockBuilder::set_expression(std::string_view param, const std::vector<Var>& results) {
  Graph& graph = call_->draft().graph;
  return set(param, Var::flatten(results, graph.constants, &graph.ranges));
}

BlockBuilder& BlockBuilder::set_config_key(std::string_view param, std::string_view key) {
  if (!key.empty()) call_->node->config_keys[std::string(param)] = key;
  return *this;
}

BlockBuilder& BlockBuilder::set_count(std::string_view group, std::size_t count) {
  call_->counts[std::string(group)] = count;
  return *this;
}

BlockBuilder& BlockBuilder::set_payload(const Layout& payload) {
  call_->payload = payload;
  return *this;
}

BlockBuilder& BlockBuilder::set_rate(std::optional<std::uint64_t> rate) {
  call_->rate = rate;
  return *this;
}

BlockOutputs BlockBuilder::build() {
  const BlockSpec& spec = *call_->node->spec;
  freezing::refuse_unknown_names(call_->view());
  if (spec.build != nullptr) spec.build(*this);
  BlockOutputs outputs;
  for (const PortSpec& port : spec.ports) {
    if (port.direction != Direction::out) continue;
    if (spec.build == nullptr) outputs_like_input(port.name, count(port.name, port.max > 1 ? 2 : port.min));
    outputs.groups.emplace(port.name, wires(port.name));
  }
  return outputs;
}

const std::string& BlockBuilder::path() const { return call_->node->path; }
const System& BlockBuilder::system() const { return call_->system; }
const Wires& BlockBuilder::wires(std::string_view group) const { return call_->wires[std::string(group)]; }

const Wire& BlockBuilder::first(std::string_view group) const {
  if (wires(group).empty()) refuse("it has no input on '" + std::string(group) + "'; give it at least one");
  return wires(group).front();
}

bool BlockBuilder::given(std::string_view param) const { return call_->node->params.contains(param); }

const ParamSpec& BlockBuilder::spec_of(std::string_view param) const {
  const auto& params = call_->node->spec->params;
  const auto found = std::ranges::find(params, param, &ParamSpec::name);
  if (found == params.end()) throw std::logic_error(path() + " declares no " + std::string(param));
  return *found;
}

template <class Value>
Value BlockBuilder::value_of(std::string_view param, const Value& initial) const {
  const auto found = call_->node->params.find(param);
  return found == call_->node->params.end()
             ? initial
             : freezing::of_type<Value>(call_->view(), spec_of(param), found->second);
}

std::uint64_t BlockBuilder::number(std::string_view param) const {
  const ParamSpec& spec = spec_of(param);
  const std::uint64_t value = value_of(param, spec.initial);
  freezing::check_range(call_->view(), param, value, spec.min, spec.max);
  return value;
}

std::string BlockBuilder::text(std::string_view param) const {
  const ParamSpec& spec = spec_of(param);
  if (spec.choices.empty()) return value_of(param, std::string());
  const std::string choice = value_of(param, std::string(spec.choices.front()));
  return std::string(spec.choices[freezing::position_of_choice(call_->view(), spec, choice)]);
}

std::vector<std::uint64_t> BlockBuilder::list(std::string_view param) const {
  const ParamSpec& spec = spec_of(param);
  auto items = value_of(param, std::vector<std::uint64_t>());
  for (const std::uint64_t item : items)
    freezing::check_range(call_->view(), "an item of " + std::string(param), item, spec.min, spec.max);
  return items;
}

std::size_t BlockBuilder::count(std::string_view group, std::size_t usual) const {
  const std::size_t count = call_->counts.try_emplace(std::string(group), usual).first->second;
  const auto& ports = call_->node->spec->ports;
  freezing::check_port_count(call_->view(), *std::ranges::find(ports, group, &PortSpec::name), count);
  return count;
}

const Layout& BlockBuilder::payload() const {
  const std::optional<Layout>& payload = call_->payload;
  if (!payload) refuse("say what payload its output carries");
  return *payload;
}

std::uint64_t BlockBuilder::rate(std::uint64_t usual) const { return call_->rate.value_or(usual); }
void BlockBuilder::set_period(Time period) { call_->node->period = period; }

Wire BlockBuilder::output(std::string_view group, const Layout& layout, std::uint64_t rate) {
  const auto& ports = call_->node->spec->ports;
  const auto spec = std::ranges::find(ports, group, &PortSpec::name);
  const bool numbered = spec != ports.end() && spec->max > 1;
  const std::string name =
      path() + "." + std::string(group) + (numbered ? std::to_string(wires(group).size()) : "");
  Wire wire(system().draft_,
            call_->draft().add_queue(name, layout, system().scope_, rate, system().period()));
  call_->draft().queues.back().has_producer = true;
  attach(group, wire);
  return wire;
}

void BlockBuilder::outputs_like_input(std::string_view group, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) output(group, first().layout(), rate(first().shape().rate));
}

void BlockBuilder::attach(std::string_view group, const Wire& wire) {
  call_->node->ports[std::string(group)].push_back(wire.queue_);
  call_->wires[std::string(group)].push_back(wire);
}

void BlockBuilder::refuse(std::string_view mend) const { call_->view().refuse(mend); }

}  // namespace gfsim
