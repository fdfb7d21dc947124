// The machine that runs a graph's SystemVerilog. It is given tokens and credit, and reads all else off the
// wires.
#pragma once

#include "backends/rtl/device.h"
#include "sim/machine.h"

namespace gfsim::rtl {

class RtlMachine final : public Machine {
 public:
  RtlMachine(FrozenGraph graph, std::unique_ptr<Driver> driver, const Pinout& pinout, Time patience);

  Status run(Time until) override;
  Time next_event() override;
  void restart_clock() override { time_ = active_until_ = waiting_since_ = 0; }
  Time active_until() const override { return active_until_; }
  std::size_t tokens_in(std::size_t queue) const override;
  std::vector<Word> contents(std::size_t block) const override;
  void tap(std::size_t queue, Transfer transfer, Tap& tap) override;

  // Before the first run, and only if the back end was built with waves.
  void record_waves(TextSink& out, Time from, Time until) { device_.record_waves(out, from, until); }

 private:
  struct Lanes {
    Signal valid, ready, data;
    std::size_t rate = 0, bits = 0;
    Time period = 1;
    bool moves(std::size_t lane) const { return valid.bit(lane) && ready.bit(lane); }
  };
  struct QueueEnd : Lanes {
    std::size_t block = 0;
    std::uint64_t transfers = 0;
    std::vector<Tap*> taps;
  };
  struct Inlet : Lanes {
    Feed* feed = nullptr;
  };
  struct Outlet : Lanes {
    Drain* drain = nullptr;
  };
  struct GaugeWires {
    Signal entered, left;
    GaugePorts ports;
  };
  struct ContentsWires {
    Signal count, index, word;
  };

  Lanes lanes_of(std::size_t queue, Signal valid, Signal ready, Signal data) const;
  void attach_block(std::size_t block, const BlockPorts& ports);
  QueueEnd& end_of(std::size_t queue, Transfer transfer);
  bool has_edge(Time period) const { return period == 1 || time_ % period == 0; }
  bool boundary_changed() const;
  bool is_resting() const { return quiet_ticks_ >= slowest_period_ && !boundary_changed(); }

  void tick();
  void drive_boundary();
  void read_boundary();
  bool read_transfers(std::size_t before_block);
  bool read_gauges();
  void check_progress(bool moved);

  mutable Device device_;
  Signal busy_;
  std::vector<QueueEnd> ends_;  // two for each queue, in the order in which they act within an epoch
  std::vector<Inlet> inlets_;
  std::vector<Outlet> outlets_;
  std::vector<GaugeWires> gauge_wires_;
  std::vector<std::pair<std::size_t, Signal>> errors_;  // in the order of the blocks
  std::map<std::size_t, ContentsWires> contents_;
  std::vector<Word> token_;
  bool boundary_moved_ = true;
  Time time_ = 0, active_until_ = 0, slowest_period_ = 1, patience_;
  Time quiet_ticks_ = 0, unfed_ticks_ = 0, waiting_since_ = 0;
};

}  // namespace gfsim::rtl
