// The text of the top module, as it is put together.
#pragma once

#include "backends/rtl/design.h"
#include "backends/rtl/verilog/names.h"

namespace gfsim::rtl {

// Names, and what each is connected to.
using Connections = std::vector<std::pair<std::string, std::string>>;

std::string instance_text(const std::string& module, const Connections& parameters, const std::string& name,
                          const Connections& pins);

class Netlist {
 public:
  Netlist();

  // Each of these returns the name that it gave.
  std::string input(const std::string& name, std::uint64_t bits) { return port(name + "_i", bits, true); }
  std::string output(const std::string& name, std::uint64_t bits) { return port(name + "_o", bits, false); }
  std::string wire(const std::string& name, std::uint64_t bits);
  std::string clock(Time period);
  std::string constant(const std::string& name);
  // A wire that makes the whole design busy.
  std::string busy(const std::string& name);

  void comment(const std::string& text) { body_ += "\n  // " + text + "\n"; }
  void assign(const std::string& target, const std::string& value);
  void instantiate(const std::string& module, const Connections& parameters, const std::string& name,
                   const Connections& pins);
  // An instance for each value of `lane`, which the pins may use.
  void instantiate_lanes(const std::string& module, std::uint64_t lanes, const std::string& name,
                         const Connections& pins);
  // Tells lint that not all of a signal is read, on purpose.
  void leave_unused(const std::string& signal);

  SourceFile finish();

  Pinout pinout;

 private:
  std::string port(const std::string& name, std::uint64_t bits, bool is_input);

  Names names_;
  std::string body_;
  std::vector<std::string> busy_;
};

}  // namespace gfsim::rtl
