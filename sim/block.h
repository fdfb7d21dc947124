// What a C++ provider is, and what it may borrow from its machine.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/boundary.h"
#include "sim/expression.h"
#include "sim/queue.h"

namespace gfsim {

// A token that a block cannot take, such as one routed to an output that does not exist.
class BadToken : public Error {
 public:
  BadToken(const std::string& block_path, Time tick, const std::string& why)
      : Error(block_path + ", at tick " + std::to_string(tick) + ": " + why), block(block_path), time(tick) {}
  std::string block;
  Time time;
};

class Block;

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
  virtual std::vector<Field> fields(std::string_view group, std::size_t port) const = 0;
  virtual Gauge* gauges(std::string_view name) const = 0;  // the first of that name
  virtual Feed& feed() const = 0;
  virtual Drain& drain() const = 0;
  virtual const std::string& path() const = 0;
  virtual std::unique_ptr<Block> make_prebuilt() const = 0;

  Kernel* kernel = nullptr;
  TokenPool* tokens = nullptr;
  std::uint64_t bit = 0;
  Time period = 1;
};

class Block {
 public:
  explicit Block(const Site& site)
      : site(site), tokens(*site.tokens), kernel_(*site.kernel), bit_(site.bit), period_(site.period) {}
  virtual ~Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // Called at most once an epoch. A call in an epoch that the block did not ask for must do what the
  // hardware would do in that cycle. Its queues wake it for new tokens and for room that it was refused;
  // for anything else, such as tokens left over by a rate, it asks with `again` or `wake_at`.
  virtual void work(Time now) = 0;
  // What a memory or a table stores.
  virtual std::vector<Word> contents() const { return {}; }

 protected:
  void again(Time now, bool needed = true) {
    if (!needed) return;
    if (period_ != 1) [[unlikely]] {
      return wake_at(now, now + period_);
    }
    kernel_.next |= bit_;
  }
  void wake_at(Time now, Time when) { kernel_.wake_at(now, when, bit_); }
  // Ticks in so many of this block's cycles; too many for the kernel if they would overflow.
  Time ticks(std::uint64_t cycles) const { return std::min(cycles, time_limit / period_ + 1) * period_; }
  Time period() const { return period_; }
  void interrupt() { kernel_.interrupt(); }
  [[noreturn, gnu::noinline]] void refuse(Time now, const char* what, Word value) const {
    throw BadToken(site.path(), now, std::string(what) + ": " + std::to_string(value));
  }

  const Site& site;
  TokenPool& tokens;

 private:
  Kernel& kernel_;
  std::uint64_t bit_;
  Time period_;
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
