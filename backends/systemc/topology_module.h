// Any topology as a SystemC module. It is all in this header, so that it is compiled against whichever
// SystemC the platform uses.
#pragma once

#include <deque>
#include <systemc>

#include "backends/systemc/packet.h"
#include "sim/machine.h"
#include "support/error.h"

namespace gfsim::systemc {

// Tick t covers the times from t periods up to t + 1, and is simulated at its end, like a register: it sees
// what was written and read until then, whatever the order of delta cycles. So a run of N cycles ends at N
// periods. The module has no clock to follow, and runs only in ticks where something happens.
class TopologyModule : public sc_core::sc_module {
 public:
  TopologyModule(const sc_core::sc_module_name& name, Backend backend, const sc_core::sc_time& period)
      : sc_module(name), backend_(std::move(backend)), period_(period.value()) {
    if (period_ == 0)
      throw Error(std::string(this->name()) + ": the period is below SystemC's time resolution");
    const Graph& graph = *backend_.graph;
    SC_METHOD(plan_next_epoch);
    for (const std::size_t block : graph.blocks_with(Role::source)) {
      sensitive << inlets_.emplace_back(graph, block, "out").port.data_written();
    }
    for (const std::size_t block : graph.blocks_with(Role::sink)) {
      sensitive << outlets_.emplace_back(graph, block, "in").port.data_read();
    }
    SC_METHOD(run_epoch);
    sensitive << edge_;
    dont_initialize();
    make_machine();
  }

  // By the path of a source or a sink. All must be bound, to FIFOs no shallower than their queues' rates.
  sc_core::sc_fifo_in<Packet>& in(std::string_view source) { return port_of(inlets_, source, "source"); }
  sc_core::sc_fifo_out<Packet>& out(std::string_view sink) { return port_of(outlets_, sink, "sink"); }

  // For observers, statistics and `diagnose`.
  Machine& machine() { return *machine_; }
  // `paused` while it has work. `deadlocked` may only mean that it waits for the platform.
  Status status() const { return status_; }
  // Notified whenever it runs out of work.
  const sc_core::sc_event& at_rest() const { return at_rest_; }
  // The ticks that have ended since it was started or reset.
  Time ticks() const { return sc_core::sc_time_stamp().value() / period_ - origin_; }

  // Replaces the machine, and so its observers, with a new one whose tick 0 is the present one.
  void reset() {
    origin_ += ticks();
    edge_.cancel();
    make_machine();
    plan_next_epoch();
  }

 private:
  using SC_CURRENT_USER_MODULE = TopologyModule;

  template <class Port>
  struct Boundary {
    Boundary(const Graph& graph, std::size_t block, std::string_view group)
        : port(port_name(graph.blocks[block].path).c_str()),
          block(block),
          queue(BlockView(graph, graph.blocks[block]).queues(group).front()) {}
    Port port;
    std::size_t block, queue;
  };
  using Inlet = Boundary<sc_core::sc_fifo_in<Packet>>;
  using Outlet = Boundary<sc_core::sc_fifo_out<Packet>>;

  // SystemC keeps dots for its own hierarchy.
  static std::string port_name(std::string path) {
    std::ranges::replace(path, '.', '/');
    return path + "/port";
  }

  template <class Port>
  Port& port_of(std::deque<Boundary<Port>>& boundaries, std::string_view path, const char* role) {
    const std::size_t block = backend_.graph->find_block(path);
    const auto found = std::ranges::lower_bound(boundaries, block, {}, &Boundary<Port>::block);
    if (found == boundaries.end() || found->block != block) throw Error(std::string(path) + " is no " + role);
    return found->port;
  }

  void make_machine() {
    machine_ = backend_.instantiate();
    status_ = Status::paused;
    for (const Inlet& inlet : inlets_) machine_->feed(inlet.block).close();
    for (Outlet& outlet : outlets_) {
      const std::size_t words = backend_.graph->layout_of(outlet.queue).words();
      machine_->watch(outlet.queue, Transfer::pop, [this, &outlet, words](Time, const Word* token) {
        packet_.words.assign(token, token + words);
        outlet.port.nb_write(packet_);
      });
    }
  }

  // A source is given no more than it can offer in one epoch, so back-pressure reaches its FIFO.
  bool can_take(const Inlet& inlet) const {
    return inlet.port.num_available() > 0 &&
           machine_->feed(inlet.block).backlog.size() < backend_.graph->queues[inlet.queue].shape.rate;
  }

  bool is_unblocked(const Outlet& outlet) const {
    return machine_->drain(outlet.block).credit == 0 && outlet.port.num_free() > 0 &&
           machine_->tokens_in(outlet.queue) > 0;
  }

  void take(Inlet& inlet) {
    inlet.port.nb_read(packet_);
    const Layout& layout = backend_.graph->layout_of(inlet.queue);
    if (packet_.words.size() != layout.words()) {
      throw Error(std::string(inlet.port.name()) + ": this packet was not made for the payload " +
                  layout.name());
    }
    std::ranges::copy(packet_.words, machine_->feed(inlet.block).append());
  }

  void run_epoch() {
    if (ticks() == 0) return;  // another process reset it at this very edge
    const Time tick = ticks() - 1;
    machine_->run(tick);
    for (Inlet& inlet : inlets_) {
      while (can_take(inlet)) take(inlet);
    }
    for (const Outlet& outlet : outlets_) {
      const auto room = static_cast<std::uint64_t>(outlet.port.num_free());
      if (Drain& drain = machine_->drain(outlet.block); drain.credit != room) drain.allow(room);
    }
    status_ = machine_->run(tick + 1);
    plan_next_epoch();
    if (status_ != Status::paused) at_rest_.notify(sc_core::SC_ZERO_TIME);
  }

  void plan_next_epoch() {
    const bool prompted = std::ranges::any_of(inlets_, [&](auto& inlet) { return can_take(inlet); }) ||
                          std::ranges::any_of(outlets_, [&](auto& outlet) { return is_unblocked(outlet); });
    const Time tick = prompted ? ticks() : std::max(ticks(), machine_->next_event());
    if (tick == never) return;
    status_ = Status::paused;
    if (origin_ + tick + 1 > never / period_)
      throw Error(std::string(name()) + ": SystemC's time would overflow");
    edge_.notify(sc_core::sc_time::from_value((origin_ + tick + 1) * period_) - sc_core::sc_time_stamp());
  }

  Backend backend_;
  std::uint64_t period_;  // in SystemC's resolution
  Time origin_ = 0;       // the periods before tick 0
  std::unique_ptr<Machine> machine_;
  Status status_ = Status::paused;
  std::deque<Inlet> inlets_;
  std::deque<Outlet> outlets_;
  sc_core::sc_event edge_, at_rest_;
  Packet packet_;  // one for all transfers, which spares an allocation for each
};

}  // namespace gfsim::systemc
