#include "backends/rtl/verilog/netlist.h"

#include <fmt/format.h>

#include "backends/rtl/verilog/modules.h"
#include "support/error.h"

namespace gfsim::rtl {
namespace {

constexpr std::uint64_t max_vector_bits = std::uint64_t{1} << 24;

std::string declaration_of(const std::string& name, std::uint64_t bits) {
  if (bits > max_vector_bits) {
    throw Error(fmt::format(
        "{} would be {} bits wide, and the limit in RTL is {}; lower a rate or the payload's size", name,
        bits, max_vector_bits));
  }
  return fmt::format("logic [{}:0] {}", bits - 1, name);
}

std::string connection_list(const Connections& connections) {
  std::string text;
  for (const auto& [name, value] : connections)
    text += fmt::format("{}\n      .{}({})", text.empty() ? "" : ",", name, value);
  return "(" + text + "\n  )";
}

}  // namespace

std::string instance_text(const std::string& module, const Connections& parameters, const std::string& name,
                          const Connections& pins) {
  return fmt::format("  {} {}{} {};\n", module,
                     parameters.empty() ? "" : "#" + connection_list(parameters) + " ", name,
                     connection_list(pins));
}

Netlist::Netlist() {
  port(Pinout::reset, 1, true);
  port(Pinout::busy, 1, false);
}

std::string Netlist::port(const std::string& name, std::uint64_t bits, bool is_input) {
  return pinout.ports.emplace_back(TopPort{names_.claim(name), bits, is_input}).name;
}

std::string Netlist::wire(const std::string& name, std::uint64_t bits) {
  std::string given = names_.claim(name);
  body_ += "  " + declaration_of(given, bits) + ";\n";
  return given;
}

std::string Netlist::clock(Time period) {
  std::string& name = pinout.clocks[period];
  if (name.empty()) name = input(period == 1 ? "clk" : fmt::format("clk{}", period), 1);
  return name;
}

std::string Netlist::constant(const std::string& name) {
  std::string& given = pinout.constants[name];
  if (given.empty()) given = input(name, 64);
  return given;
}

std::string Netlist::busy(const std::string& name) { return busy_.emplace_back(wire(name + "_busy", 1)); }

void Netlist::assign(const std::string& target, const std::string& value) {
  body_ += fmt::format("  assign {} = {};\n", target, value);
}

void Netlist::instantiate(const std::string& module, const Connections& parameters, const std::string& name,
                          const Connections& pins) {
  body_ += instance_text(module, parameters, names_.claim(name), pins);
}

void Netlist::instantiate_lanes(const std::string& module, std::uint64_t lanes, const std::string& name,
                                const Connections& pins) {
  body_ += fmt::format("  for (genvar lane = 0; lane < {}; lane++) begin : {}\n{}  end\n", lanes,
                       names_.claim(name), instance_text(module, {}, "u_lane", pins));
}

void Netlist::leave_unused(const std::string& signal) { assign(wire("unused_" + signal, 1), "^" + signal); }

SourceFile Netlist::finish() {
  comment("With no transfer and nothing busy, nothing more happens until an input changes.");
  std::string any_busy;
  for (const std::string& name : busy_) any_busy += (any_busy.empty() ? "\n      " : ",\n      ") + name;
  assign(Pinout::busy, "|{" + any_busy + "\n  }");

  std::string ports;
  for (const TopPort& port : pinout.ports) {
    ports += fmt::format("{}\n    {} {}", ports.empty() ? "" : ",", port.is_input ? "input " : "output",
                         declaration_of(port.name, port.bits));
  }
  return {std::string(Design::top) + ".sv",
          fmt::format("{}module {} ({}\n);{}endmodule\n", generated_banner, Design::top, ports, body_)};
}

}  // namespace gfsim::rtl
