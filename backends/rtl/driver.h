// What a Verilated design offers to the program that loads it. driver.inc is the other side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace gfsim::rtl {

// One instance of the design. What ends a simulation, such as $stop or a loop that never settles, is thrown
// as a std::runtime_error.
class Driver {
 public:
  struct Storage {
    void* data = nullptr;  // null if there is no such signal
    std::size_t bytes = 0;
  };

  virtual ~Driver() = default;
  // An input of the harness, or a signal inside the top.
  virtual Storage input(const char* name) = 0;
  virtual Storage probe(const char* name) = 0;
  virtual void evaluate() = 0;
  // Only in a build with waves. Starts a VCD file, and writes the values as of a time to it.
  virtual void start_waves(std::function<void(std::string_view)> write) = 0;
  virtual void dump(std::uint64_t time) = 0;
};

// What every register holds before reset: noise from a seed, or zeros for seed 0, or the inverse of either.
struct InitialState {
  std::uint64_t seed = 1;
  bool inverted = false;
};

using MakeDriver = Driver* (*)(InitialState);

}  // namespace gfsim::rtl
