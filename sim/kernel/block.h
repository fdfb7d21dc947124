// What a C++ provider is, and what it may borrow from its machine.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/boundary.h"
#include "sim/kernel/queue.h"
#include "sim/payload/expression.h"
#include "sim/waits/notes.h"

namespace gfsim {

// A token that a block cannot take, such as one routed to an output that does not exist.
class BadToken : public Error {
 public:
  BadToken(const std::string& block_path, Time tick, const std::string& why)
      : Error(block_path + ", at tick " + std::to_string(tick) + ": " + why), block(block_path), time(tick) {}
  std::string block;
  Time time;
};

class PrebuiltBlock;

// A block's place in a machine. Lookups by name are for construction only. They are virtual so that a
// specialized library needs no symbol from the program that loads it.
class Site {
 public:
  virtual ~Site() = default;
  virtual std::uint64_t number(std::string_view name) const = 0;  // see BlockNode::binding
  virtual Word constant(std::string_view param) const = 0;
  virtual std::span<const std::uint64_t> list(std::string_view param) const = 0;
  virtual const Expression& expression(std::string_view param) const = 0;
  virtual const Word* graph_constants() const = 0;
  virtual std::vector<SimQueue*> queues(std::string_view group) const = 0;
  virtual void borrow(std::string_view group, SimQueue::End* ends) const = 0;  // one for each of its queues
  virtual std::vector<Field> fields(std::string_view group, std::size_t port) const = 0;
  virtual Gauge* gauges(std::string_view name) const = 0;  // the first of that name; null if it has none
  virtual Feed& feed() const = 0;
  virtual Drain& drain() const = 0;
  virtual const std::string& path() const = 0;
  virtual std::unique_ptr<PrebuiltBlock> make_prebuilt() const = 0;
  // Whether its queues all have rate 1, the fastest clock and no refill, and no group has more than 64.
  virtual bool has_plain_queues() const = 0;

  Kernel* kernel = nullptr;
  TokenPool* tokens = nullptr;
  std::size_t slot = 0;  // its place in the schedule
  Time period = 1;
};

// The base of providers. Each has `void work(Turn& now)`, which is called at most once an epoch and moves
// what it can. Its ports see to the next turn (ports.h), so it asks for one only to wait for a time of its
// own. A turn that it did not need must do what the hardware would do in that cycle.
class Block {
 public:
  explicit Block(const Site& site)
      : site(site), tokens(*site.tokens), kernel_(*site.kernel), slot_(site.slot), period_(site.period) {}
  virtual ~Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // What a memory or a table stores.
  virtual std::vector<Word> contents() const { return {}; }

  // Null unless the run is recorded.
  mutable WaitNotes* notes = nullptr;

  // Whom a turn woke. Code that knows the block's slot and period can pass them as constants.
  Wakes end(Turn turn) { return end(turn, slot_, period_); }
  Wakes end_on_fastest_clock(Turn turn) { return end(turn, slot_, 1); }
  Wakes end(Turn turn, std::size_t slot, Time period) {
    if (period == 1) [[likely]] {
      turn.wakes.next |= std::uint64_t{turn.wants_another} << slot % group_blocks;
    } else if (turn.wants_another) {
      wake_at(turn, turn + period);
    }
    return turn.wakes;
  }

  // Calls one of WaitNotes' functions, if the run is recorded.
  void note(auto what, Time now, auto&&... details) const {
    if (notes != nullptr) [[unlikely]] {
      (notes->*what)(now, details...);
    }
  }
  void wake_at(Time now, Time when) { kernel_.wake_at(now, when, slot_); }
  // Ticks in so many of this block's cycles; too many for the kernel if they would overflow.
  Time ticks(std::uint64_t cycles) const { return std::min(cycles, most_cycles_) * period_; }
  Time period() const { return period_; }

 protected:
  void interrupt() { kernel_.interrupt(); }
  [[noreturn, gnu::noinline]] void refuse(Time now, const char* what, Word value) const {
    throw BadToken(site.path(), now, std::string(what) + ": " + std::to_string(value));
  }

  const Site& site;
  TokenPool& tokens;

 private:
  Kernel& kernel_;
  std::size_t slot_;
  Time period_;
  std::uint64_t most_cycles_ = time_limit / period_ + 1;
};

// A provider of any kind, behind one virtual call.
class PrebuiltBlock {
 public:
  virtual ~PrebuiltBlock() = default;
  // Returns whom it woke. It does nothing in a tick in which its clock has no edge.
  virtual Wakes take_turn(Time now) = 0;
  virtual const Block& block() const = 0;
};

// The blocks of one machine, prebuilt or specialized. It is made from a Site for each, in schedule order.
class Circuit {
 public:
  virtual ~Circuit() = default;
  // Kernel::run with an epoch that runs, in order, each block that is due and whose clock has an edge.
  virtual void run(Kernel& kernel, Time until) = 0;
  virtual const Block& block(std::size_t index) const = 0;
};
using MakeCircuit = Circuit* (*)(const Site* const* sites, std::size_t count);

}  // namespace gfsim
