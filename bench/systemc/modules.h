// Hardware as it is usually written in SystemC: a clocked SC_METHOD for each unit, and sc_fifos between them.
// A FIFO of two has the timing of gfsim's default queue.
#pragma once

#include <bit>
#include <optional>
#include <systemc>

#include "bench/systemc/models.h"

namespace gfsim::bench::sc {

using sc_core::sc_fifo_in, sc_core::sc_fifo_out, sc_core::sc_module_name;

template <class Unit>
struct Clocked : sc_core::sc_module {
  using SC_CURRENT_USER_MODULE = Clocked;
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): units inherit it, which needs it public
  explicit Clocked(const sc_module_name& name) : sc_module(name) {
    SC_METHOD(on_edge);
    sensitive << clock.pos();
    dont_initialize();
  }
  void on_edge() { static_cast<Unit*>(this)->tick(); }
  sc_core::sc_in<bool> clock;
};

template <class T>
struct Source : Clocked<Source<T>> {
  Source(const sc_module_name& name, std::uint64_t number, std::uint64_t tokens)
      : Clocked<Source>(name), number(number), tokens(tokens) {}
  void tick() {
    if (sent < tokens && out.num_free() > 0) out.nb_write(T(stimulus(number, sent++)));
  }
  sc_fifo_out<T> out;
  std::uint64_t number, tokens, sent = 0;
};

template <class T, class Function>
struct Stage : Clocked<Stage<T, Function>> {
  Stage(const sc_module_name& name, Function function) : Clocked<Stage>(name), function(function) {}
  void tick() {
    if (T token; out.num_free() > 0 && in.nb_read(token)) out.nb_write(function(token));
  }
  sc_fifo_in<T> in;
  sc_fifo_out<T> out;
  Function function;
};

template <class T>
struct Sink : Clocked<Sink<T>> {
  Sink(const sc_module_name& name, Tally& tally, std::uint64_t all_tokens)
      : Clocked<Sink>(name), tally(tally), all_tokens(all_tokens) {}
  void tick() {
    if (T token; in.nb_read(token)) {
      tally.take(cycle, static_cast<Word>(token));
      if (tally.tokens == all_tokens) sc_core::sc_pause();
    }
    ++cycle;
  }
  sc_fifo_in<T> in;
  Tally& tally;
  std::uint64_t all_tokens, cycle = 0;
};

constexpr std::size_t clients = 4, banks = 4, client_credits = 8, bank_latency = 3, addresses = 4096;

struct Access {
  Access() = default;
  explicit Access(Word bits)
      : address(bits % addresses), data(bits >> 13 & 0xffff), write((bits >> 12 & 1) != 0) {}
  explicit operator Word() const { return data; }
  friend std::ostream& operator<<(std::ostream& out, const Access& access) { return out << access.address; }

  std::uint16_t address = 0, data = 0, row = 0;
  std::uint8_t client = 0, bank = 0;
  bool write = false;
};

struct Credit : Clocked<Credit> {
  using Clocked::Clocked;
  void tick() {
    Access access;
    if (returned.nb_read(access)) ++credits;
    if (credits == 0 || out.num_free() == 0 || !in.nb_read(access)) return;
    out.nb_write(access);
    --credits;
  }
  sc_fifo_in<Access> in, returned;
  sc_fifo_out<Access> out;
  std::size_t credits = client_credits;
};

// An sc_fifo has no way to look at its front, and an arbiter needs one.
struct PeekIf : virtual sc_core::sc_interface {
  virtual const Access* front() const = 0;  // null if it is empty
  virtual Access take() = 0;
};
struct PeekFifo final : sc_core::sc_fifo<Access>, PeekIf {
  PeekFifo() : sc_fifo(2) {}
  const Access* front() const override { return num_available() > 0 ? &m_buf[m_ri] : nullptr; }
  Access take() override { return read(); }
  // sc_fifo would refuse a port of an interface that it does not know.
  void register_port(sc_core::sc_port_base& /*port*/, const char* /*interface*/) override {}
};

// Round-robin for each output.
struct Crossbar : Clocked<Crossbar> {
  static constexpr std::size_t ports = clients;
  static_assert(ports == banks);

  Crossbar(const sc_module_name& name, std::uint8_t Access::* by) : Clocked(name), by(by) {}
  void tick() {
    std::array<unsigned, ports> wanted_by{};
    for (std::size_t i = 0; i < ports; ++i) {
      if (const Access* access = in[i]->front()) wanted_by[access->*by] |= 1U << i;
    }
    for (std::size_t o = 0; o < ports; ++o) {
      if (wanted_by[o] == 0 || out[o].num_free() == 0) continue;
      const unsigned later = wanted_by[o] >> first[o] << first[o];
      const auto winner = static_cast<std::size_t>(std::countr_zero(later != 0 ? later : wanted_by[o]));
      out[o].nb_write(in[winner]->take());
      first[o] = winner + 1;
    }
  }
  std::array<sc_core::sc_port<PeekIf>, ports> in;
  std::array<sc_fifo_out<Access>, ports> out;
  std::uint8_t Access::* by;
  std::array<std::size_t, ports> first{};
};

// Its FIFO is the last of its stages.
struct Bank : Clocked<Bank> {
  using Clocked::Clocked;
  void tick() {
    if (out.num_free() == 0) return;
    std::optional<Access>& stage = stages[oldest];
    oldest = (oldest + 1) % stages.size();
    if (stage) out.nb_write(*stage);
    stage.reset();
    Access access;
    if (!in.nb_read(access)) return;
    if (access.write) cells[access.row] = access.data;
    access.data = cells[access.row];
    stage = access;
  }
  sc_fifo_in<Access> in;
  sc_fifo_out<Access> out;
  std::array<std::optional<Access>, bank_latency - 1> stages;
  std::size_t oldest = 0;
  std::array<std::uint16_t, addresses / banks> cells{};
};

// Each output takes its copy in its own time.
struct Fork : Clocked<Fork> {
  using Clocked::Clocked;
  void tick() {
    const Access* access = in->front();
    if (access == nullptr) return;
    for (std::size_t o = 0; o < out.size(); ++o) served[o] = served[o] || out[o].nb_write(*access);
    if (!served[0] || !served[1]) return;
    in->take();
    served = {};
  }
  sc_core::sc_port<PeekIf> in;
  std::array<sc_fifo_out<Access>, 2> out;
  std::array<bool, 2> served{};
};

}  // namespace gfsim::bench::sc
