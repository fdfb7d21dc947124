#include "backends/rtl/device.h"

#include <utility>

#include "backends/rtl/harness.h"
#include "support/error.h"

namespace gfsim::rtl {

Device::Device(std::unique_ptr<Driver> driver, const Pinout& pinout, const Graph& graph)
    : driver_(std::move(driver)), step_(input(Harness::step)), reset_(input(Pinout::reset)) {
  step_.set_prefix(0);
  for (const TopPort& port : pinout.ports) {
    if (port.is_input) input(port.name).set_prefix(0);
  }
  for (const auto& [name, port] : pinout.constants) input(port).write(0, 64, &graph.constants.at(name));
  evaluate();
  settle();
  // Inputs reach the top just after an edge, so the next edge is the one that resets.
  reset_.set_prefix(1);
  for (const auto& [period, name] : pinout.clocks) clocks_.push_back({input(name), period, true});
}

Signal Device::found(const std::string& name, Driver::Storage storage) {
  if (storage.data == nullptr && !name.empty()) throw Error("Verilator did not keep the signal " + name);
  return Signal(storage);
}

void Device::evaluate() {
  try {
    driver_->evaluate();
  } catch (const std::runtime_error& stop) {
    throw Error("the RTL stopped in cycle " + std::to_string(now_) + ": " + stop.what());
  }
}

void Device::raise_clocks() {
  step_.set_bit(0, true);
  for (Clock& clock : clocks_) clock.signal.set_bit(0, std::exchange(clock.edge_due, false));
  evaluate();
}

void Device::lower_clocks() {
  step_.set_bit(0, false);
  for (Clock& clock : clocks_) clock.signal.set_bit(0, false);
  evaluate();
}

void Device::settle() {
  raise_clocks();
  lower_clocks();
}

void Device::show(Time now) {
  constexpr Time steps_in_tick = 10;
  const bool recording = now >= waves_from_ && now < waves_until_;
  now_ = now;
  raise_clocks();
  if (recording) driver_->dump(now * steps_in_tick);
  lower_clocks();
  if (recording) driver_->dump(now * steps_in_tick + steps_in_tick / 2);
  for (Clock& clock : clocks_) clock.edge_due = clock.period == 1 || now % clock.period == 0;
}

void Device::record_waves(TextSink& out, Time from, Time until) {
  driver_->start_waves([&out](std::string_view text) { out.write(text); });
  waves_from_ = from;
  waves_until_ = until;
}

}  // namespace gfsim::rtl
