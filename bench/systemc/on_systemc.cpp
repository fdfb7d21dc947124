#include "bench/systemc/modules.h"

namespace gfsim::bench {
namespace sc {
namespace {

// Owns the units and the FIFOs, and gives each unit the clock.
class Netlist {
 public:
  template <class Unit, class... Arguments>
  Unit& add(Arguments&&... arguments) {
    Unit& unit = own<Unit>(sc_core::sc_gen_unique_name("unit"), std::forward<Arguments>(arguments)...);
    unit.clock(clock_);
    return unit;
  }

  template <class T, class Function>
  sc_fifo_out<T>& add_stage(sc_fifo_out<T>& from, Function function) {
    auto& stage = add<Stage<T, Function>>(function);
    connect(from, stage.in);
    return stage.out;
  }

  template <class T>
  void connect(sc_fifo_out<T>& from, sc_fifo_in<T>& to) {
    bind(from, own<sc_core::sc_fifo<T>>(2), to);
  }
  void connect(sc_fifo_out<Access>& from, sc_core::sc_port<PeekIf>& to) { bind(from, own<PeekFifo>(), to); }

 private:
  static void bind(auto& from, auto& fifo, auto& to) {
    from(fifo);
    to(fifo);
  }

  template <class Part, class... Arguments>
  Part& own(Arguments&&... arguments) {
    const auto part = std::make_shared<Part>(std::forward<Arguments>(arguments)...);
    parts_.push_back(part);
    return *part;
  }

  sc_core::sc_clock clock_{"clock", 1, sc_core::SC_NS};
  std::vector<std::shared_ptr<void>> parts_;
};

void build_pipeline(Netlist& netlist, std::uint64_t tokens, Tally& tally) {
  using Value = std::uint32_t;
  sc_fifo_out<Value>* last = &netlist.add<Source<Value>>(0, tokens).out;
  for (Value stage = 0; stage < pipeline_stages; ++stage) {
    last = &netlist.add_stage(*last, [stage](Value value) { return value * 3 + stage; });
  }
  netlist.connect(*last, netlist.add<Sink<Value>>(tally, tokens).in);
}

void build_amplifier(Netlist& netlist, std::uint64_t tokens, Tally& tally) {
  using Level = std::uint32_t;
  sc_fifo_out<Level>* last = &netlist.add_stage(netlist.add<Source<Level>>(0, tokens).out, [](Level bits) {
    return std::min<Level>(bits % 4096 * 3, 4095);
  });
  for (Word stage = 0; stage < pipeline_stages; ++stage) {
    last = &netlist.add_stage(*last, [](Level level) { return level; });
  }
  netlist.connect(*last, netlist.add<Sink<Level>>(tally, tokens).in);
}

void build_banked_memory(Netlist& netlist, std::uint64_t tokens, Tally& tally) {
  auto& requests = netlist.add<Crossbar>(&Access::bank);
  auto& responses = netlist.add<Crossbar>(&Access::client);
  for (std::size_t client = 0; client < clients; ++client) {
    const auto decode = [client](Access access) {
      access.client = static_cast<std::uint8_t>(client);
      access.bank = access.address % banks;
      access.row = access.address / banks;
      return access;
    };
    auto& credit = netlist.add<Credit>();
    auto& fork = netlist.add<Fork>();
    netlist.connect(netlist.add_stage(netlist.add<Source<Access>>(client, tokens).out, decode), credit.in);
    netlist.connect(credit.out, requests.in[client]);
    netlist.connect(responses.out[client], fork.in);
    netlist.connect(fork.out[0], credit.returned);
    netlist.connect(fork.out[1], netlist.add<Sink<Access>>(tally, clients * tokens).in);
  }
  for (std::size_t number = 0; number < banks; ++number) {
    auto& bank = netlist.add<Bank>();
    netlist.connect(requests.out[number], bank.in);
    netlist.connect(bank.out, responses.in[number]);
  }
}

}  // namespace
}  // namespace sc

Tally run_on_systemc(Model model, std::uint64_t tokens) {
  constexpr std::array builders{sc::build_pipeline, sc::build_amplifier, sc::build_banked_memory};
  Tally tally;
  sc::Netlist netlist;
  builders[static_cast<std::size_t>(model)](netlist, tokens, tally);
  tally.time([] { sc_core::sc_start(); });
  return tally;
}

}  // namespace gfsim::bench
