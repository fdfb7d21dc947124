// One instance of a Verilated design, with its clocks, its reset and its waveform.
#pragma once

#include <memory>

#include "backends/rtl/design.h"
#include "backends/rtl/signal.h"
#include "support/output.h"

namespace gfsim::rtl {

class Device {
 public:
  // The inputs start at 0, and the constants at the graph's values.
  Device(std::unique_ptr<Driver> driver, const Pinout& pinout, const Graph& graph);

  // An empty name gives no signal.
  Signal input(const std::string& name) const { return found(name, driver_->input(name.c_str())); }
  Signal probe(const std::string& name) const { return found(name, driver_->probe(name.c_str())); }

  // Ends the tick before, and shows tick `now` under the present inputs. Ticks are shown one by one from 0.
  void show(Time now);
  // Ends the tick shown, if that has not been done, and takes in the inputs. No time passes.
  void settle();

  // Writes ticks `from` up to `until` as VCD, in which a tick is 1 ns.
  void record_waves(TextSink& out, Time from, Time until);

 private:
  struct Clock {
    Signal signal;
    Time period;
    bool edge_due;
  };

  static Signal found(const std::string& name, Driver::Storage storage);
  void raise_clocks();
  void lower_clocks();
  void evaluate();

  std::unique_ptr<Driver> driver_;
  Signal step_, reset_;
  std::vector<Clock> clocks_;
  Time now_ = 0, waves_from_ = 0, waves_until_ = 0;
};

}  // namespace gfsim::rtl
