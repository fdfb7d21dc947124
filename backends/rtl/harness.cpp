#include "backends/rtl/harness.h"

#include <fmt/format.h>

#include "backends/rtl/verilog/netlist.h"
#include "backends/rtl/verilog/payloads.h"

namespace gfsim::rtl {
namespace {

std::string token_views(const Graph& graph, const Design& design) {
  std::string text;
  for (std::size_t index = 0; index < graph.queues.size(); ++index) {
    const QueueNode& queue = graph.queues[index];
    for (const Handshake& end : design.pinout.queues[index]) {
      text += fmt::format("  {0} [{1}:0] {2};\n  assign {2} = {3}.{2};\n", design.payload_types[queue.layout],
                          queue.shape.rate - 1, end.data, Harness::instance);
    }
  }
  return text;
}

}  // namespace

SourceFile Harness::wrapper(const Graph& graph, const Design& design, bool waves) {
  NameSet clocks;
  for (const auto& clock : design.pinout.clocks) clocks.insert(clock.second);
  std::string ports, registers;
  Connections pins;
  for (const auto& [name, bits, is_input] : design.pinout.ports) {
    pins.emplace_back(name, !is_input ? "" : clocks.contains(name) ? name : name + "_q");
    if (!is_input) continue;
    ports += fmt::format(",\n    input logic [{}:0] {}", bits - 1, name);
    if (clocks.contains(name)) continue;
    registers += fmt::format("  logic [{0}:0] {1}_q;\n  always_ff @(posedge {2}) {1}_q <= {1};\n", bits - 1,
                             name, step);
  }
  return {
      std::string(module) + ".sv",
      fmt::format(
          "module {} (\n    // verilator tracing_off\n    input logic {}{}\n);\n{}  // verilator tracing_on\n"
          "{}{}endmodule\n",
          module, step, ports, registers, instance_text(Design::top, {}, instance, pins),
          waves ? token_views(graph, design) : "")};
}

SourceFile Harness::visibility(const Pinout& pinout) {
  std::string text = "`verilator_config\n";
  const auto show = [&](const std::string& name, bool is_input) {
    text += fmt::format("public_flat_{} -module \"{}\" -var \"{}\"\n", is_input ? "rw" : "rd",
                        is_input ? module : Design::top, name);
  };
  show(step, true);
  for (const TopPort& port : pinout.ports) show(port.name, port.is_input);
  for (const auto& ends : pinout.queues) {
    for (const Handshake& end : ends) {
      for (const std::string& name : {end.valid, end.ready, end.data}) show(name, false);
    }
  }
  return {std::string(module) + ".vlt", text};
}

}  // namespace gfsim::rtl
