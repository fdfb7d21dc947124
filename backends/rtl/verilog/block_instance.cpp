#include "backends/rtl/verilog/block_instance.h"

#include <fmt/format.h>

#include "backends/rtl/verilog/expression.h"
#include "backends/rtl/verilog/payloads.h"
#include "sim/observer.h"

namespace gfsim::rtl {
namespace {

std::string slice_of(const std::string& vector, std::uint64_t offset, std::uint64_t bits) {
  return fmt::format("{}[{}+:{}]", vector, offset, bits);
}

class BlockInstance {
 public:
  BlockInstance(TopDraft& top, const BlockView& block)
      : top_(top),
        net_(top.netlist),
        block_(block),
        spec_(*block.node.spec),
        path_(block.node.path),
        module_("gfsim_" + std::string(spec_.kind)),
        header_(top.modules.header(module_)) {}

  void add() {
    net_.comment(fmt::format("Block {} ({})", path_, spec_.kind));
    if (declares("clk_i")) pins_.emplace_back("clk_i", net_.clock(block_.node.period));
    if (declares("rst_ni")) pins_.emplace_back("rst_ni", Pinout::reset);
    for (const PortSpec& port : spec_.ports) connect_group(port);
    for (const ParamSpec& param : spec_.params) connect_param(param);
    for (const GaugeSpec& gauge : spec_.gauges) connect_gauge(gauge);
    if (spec_.role != Role::inner) connect_boundary();
    if (declares("contents_word_o")) connect_contents();
    if (declares("error_o")) ports_.error = output("error", 1);
    if (declares("busy_o")) pins_.emplace_back("busy_o", net_.busy(path_));

    Connections parameters = parameters_of(block_);
    std::erase_if(parameters, [&](const auto& item) { return !header_.parameters.contains(item.first); });
    net_.instantiate(module_, parameters, "u_" + path_, pins_);
    net_.pinout.blocks.push_back(ports_);
  }

 private:
  bool declares(const std::string& pin) const { return header_.names.contains(pin); }

  // A pin that goes straight to a port of the top.
  std::string input(const std::string& name, std::uint64_t bits) {
    return pins_.emplace_back(name + "_i", net_.input(path_ + "_" + name, bits)).second;
  }
  std::string output(const std::string& name, std::uint64_t bits) {
    return pins_.emplace_back(name + "_o", net_.output(path_ + "_" + name, bits)).second;
  }

  void connect_group(const PortSpec& port) {
    const std::string name(port.name);
    if (declares(name + "_clk_i")) pins_.emplace_back(name + "_clk_i", net_.clock(period_of(block_, name)));
    if (declares(name + "_held_i")) pins_.emplace_back(name + "_held_i", levels(port));
    // A user's module may leave out a group that has no queue.
    if (block_.queues(name).empty() && !declares(name + "_valid_i") && !declares(name + "_valid_o")) return;
    const bool produces = port.direction == Direction::out;
    groups_[name] = {connect(port, "_valid", &Handshake::valid, produces),
                     connect(port, "_ready", &Handshake::ready, port.direction == Direction::in),
                     connect(port, "_data", &Handshake::data, produces)};
  }

  // Returns the wire that has 32 bits for each queue of the group.
  std::string levels(const PortSpec& port) {
    const auto& queues = block_.queues(port.name);
    if (port.reads_levels == nullptr || !port.reads_levels(block_))
      return fmt::format("{}'d0", 32 * queues.size());
    std::string held = net_.wire(fmt::format("{}_{}_held", path_, port.name), 32 * queues.size());
    for (std::size_t i = 0; i < queues.size(); ++i) {
      const QueueNode& queue = block_.graph.queues[queues[i]];
      const auto& [push, pop] = net_.pinout.queues[queues[i]];
      net_.instantiate(
          "gfsim_held",
          {{"RATE", std::to_string(queue.shape.rate)}, {"REFILL", queue.shape.refill ? "1" : "0"}},
          "held_" + queue.name,
          {{"clk_i", net_.clock(queue.period)},
           {"rst_ni", Pinout::reset},
           {"pushed_i", push.valid + " & " + push.ready},
           {"popped_i", pop.valid + " & " + pop.ready},
           {"held_o", slice_of(held, 32 * i, 32)}});
    }
    return held;
  }

  // Joins one signal of a group's queues into the vector of a pin, which the block `drives` or reads.
  std::string connect(const PortSpec& port, const char* suffix, std::string Handshake::* signal,
                      bool drives) {
    const std::string name = std::string(port.name) + suffix, pin = name + (drives ? "_o" : "_i");
    const auto& queues = block_.queues(port.name);
    const GroupShape shape(block_, port.name);
    const bool is_data = signal == &Handshake::data;
    const std::uint64_t lane_bits = is_data ? shape.bits : 1, port_bits = shape.rate * lane_bits;
    const auto end =
        static_cast<std::size_t>(port.direction == Direction::out ? Transfer::push : Transfer::pop);
    const auto wire_of = [&](std::size_t queue) { return net_.pinout.queues[queue][end].*signal; };

    const std::string vector =
        queues.size() == 1 ? wire_of(queues[0]) : net_.wire(path_ + "_" + name, shape.lanes() * lane_bits);
    if (queues.empty() && !drives) net_.assign(vector, "0");
    for (std::size_t i = 0; i < queues.size() && queues.size() > 1; ++i) {
      const std::uint64_t rate = block_.graph.queues[queues[i]].shape.rate;
      const std::uint64_t own_bits = is_data ? wire_bits(block_.graph.layout_of(queues[i]).bits()) : 1;
      // Lanes of the full width lie side by side, and move as one.
      const std::uint64_t pieces = own_bits == lane_bits ? 1 : rate, piece_bits = rate * own_bits / pieces;
      for (std::uint64_t piece = 0; piece < pieces; ++piece) {
        const std::uint64_t offset = piece * lane_bits,
                            room = piece + 1 < pieces ? lane_bits : port_bits - offset;
        const std::string own =
            pieces == 1 ? wire_of(queues[i]) : slice_of(wire_of(queues[i]), piece * own_bits, own_bits);
        join(own, piece_bits, vector, i * port_bits + offset, room, drives);
      }
    }
    if (drives || declares(pin)) pins_.emplace_back(pin, vector);
    if (drives ? port.mixed || queues.empty() : !declares(pin)) net_.leave_unused(vector);
    return vector;
  }

  // Connects a queue's `bits` to the `room` that they have in a block's vector, whose spare bits are 0.
  void join(const std::string& own, std::uint64_t bits, const std::string& vector, std::uint64_t offset,
            std::uint64_t room, bool block_drives) {
    if (block_drives) return net_.assign(own, slice_of(vector, offset, bits));
    net_.assign(slice_of(vector, offset, room), bits == room ? own : fmt::format("{}'({})", room, own));
  }

  void connect_param(const ParamSpec& param) {
    const std::string name(param.name);
    if (!declares(name + "_i")) return;
    if (param.kind == ParamKind::constant) pins_.emplace_back(name + "_i", net_.constant(path_ + "." + name));
    if (param.kind == ParamKind::expression) pins_.emplace_back(name + "_i", evaluate(param));
  }

  // Returns the wire that has the expression's results for every lane of its group.
  std::string evaluate(const ParamSpec& param) {
    const std::string name = fmt::format("{}_{}", path_, param.name);
    const Expression& expression = block_.expression(param.name);
    const GroupShape shape(block_, param.port);
    const std::uint64_t count = expression.results.size();
    std::string results =
        net_.wire(name + "_results", shape.lanes() * std::max<std::uint64_t>(count, 1) * 64);
    if (count == 0 || shape.count == 0) {
      net_.assign(results, "0");
      return results;
    }
    const std::size_t layout = block_.graph.queues[block_.queues(param.port).front()].layout;
    const std::string module = top_.module_names.claim("gfsim_expr_" + name);
    const ExpressionModule logic =
        expression_module(module, expression, block_.graph.layouts[layout], top_.payload_types[layout]);
    top_.expressions.push_back(logic.file);

    const Handshake& group = groups_.at(std::string(param.port));
    const auto of_lane = [](const std::string& vector, std::uint64_t bits) {
      return fmt::format("{0}[lane*{1}+:{1}]", vector, bits);
    };
    Connections pins{{"valid_i", of_lane(group.valid, 1)},
                     {"token_i", of_lane(group.data, shape.bits)},
                     {"results_o", of_lane(results, 64 * count)}};
    for (const auto& [constant, port] : logic.constant_ports)
      pins.emplace_back(port, net_.constant(constant));
    net_.instantiate_lanes(module, shape.lanes(), "g_" + name, pins);
    return results;
  }

  Time first_period(Direction direction) const {
    const auto port = std::ranges::find(spec_.ports, direction, &PortSpec::direction);
    return spec_.spans_clocks && port != spec_.ports.end() ? period_of(block_, port->name)
                                                           : block_.node.period;
  }

  void connect_gauge(const GaugeSpec& gauge) {
    const std::uint64_t count = block_.count_of(gauge);
    const std::uint64_t bits = 32 * std::max<std::uint64_t>(count, 1);
    const std::string name(gauge.name);
    if (count == 0 && !declares(name + "_entered_o")) return;
    GaugePorts ports{output(name + "_entered", bits), output(name + "_left", bits), 0,
                     first_period(Direction::in), first_period(Direction::out)};
    for (; ports.offset < 32 * count; ports.offset += 32) net_.pinout.gauges.push_back(ports);
  }

  void connect_boundary() {
    const bool source = spec_.role == Role::source;
    const GroupShape shape(block_, source ? "out" : "in");
    const std::uint64_t bits = shape.rate * shape.bits;
    ports_.boundary = source ? Handshake{input("feed_valid", shape.rate), output("feed_ready", shape.rate),
                                         input("feed_data", bits)}
                             : Handshake{output("drain_valid", shape.rate), input("drain_ready", shape.rate),
                                         output("drain_data", bits)};
  }

  void connect_contents() {
    ports_.contents_count = output("contents_count", 32);
    ports_.contents_index = input("contents_index", 32);
    ports_.contents_word = output("contents_word", 64);
  }

  TopDraft& top_;
  Netlist& net_;
  const BlockView& block_;
  const BlockSpec& spec_;
  std::string path_, module_;
  const ModuleHeader& header_;
  Connections pins_;
  ByName<Handshake> groups_;
  BlockPorts ports_;
};

}  // namespace

void add_block(TopDraft& top, const BlockView& block) { BlockInstance(top, block).add(); }

}  // namespace gfsim::rtl
