// The builder. A topology is an ordinary function over a System; queues are the Streams that blocks return.
#pragma once

#include <functional>
#include <optional>

#include "sim/graph.h"
#include "sim/payload/var.h"

namespace gfsim {

struct Draft;
class System;

// A queue under construction, whatever it carries.
class Wire {
 public:
  const std::string& name() const;
  const Layout& layout() const;
  const QueueShape& shape() const;
  Time period() const;
  void set_shape(const QueueShape& shape) const;
  void change_shape(const ShapeChange& change) const;
  void set_name(std::string_view name) const;  // within its producer's scope
  // The same, but with a number if another queue has that name.
  void set_free_name(std::string_view name) const;
  // Makes this queue, which has no producer yet, and `produced` one queue.
  void join_to(const Wire& produced) const;

 private:
  friend class System;
  friend class BlockBuilder;
  Wire(std::shared_ptr<Draft> draft, std::size_t queue) : draft_(std::move(draft)), queue_(queue) {}

  std::shared_ptr<Draft> draft_;
  std::size_t queue_;
};

using Wires = std::vector<Wire>;

// The queues of a block that has been built, by port group.
struct BlockOutputs {
  const Wires& operator[](std::string_view group) const { return groups.find(group)->second; }
  const Wire& one(std::string_view group = "out") const { return (*this)[group].at(0); }

  ByName<Wires> groups;
};

// Adds one block of any kind, by the names in its BlockSpec:
//   system.add(fork_spec()).input("in", wire).set_count("out", 3).build()["out"]
class BlockBuilder {
 public:
  BlockBuilder& input(std::string_view group, const Wire& wire);
  BlockBuilder& inputs(std::string_view group, const auto& wires) {
    for (const Wire& wire : wires) input(group, wire);
    return *this;
  }
  BlockBuilder& set(std::string_view param, ParamValue value);
  BlockBuilder& set_if_given(std::string_view param, std::optional<std::uint64_t> value);
  BlockBuilder& set_expression(std::string_view param, const std::vector<Var>& results);
  // Names the config key that sets a parameter, for messages and for `--set` on a graph file.
  BlockBuilder& set_config_key(std::string_view param, std::string_view key);
  // What the inputs and parameters leave open: how many outputs a group has, what they carry, and their rate.
  BlockBuilder& set_count(std::string_view group, std::size_t count);
  BlockBuilder& set_payload(const Layout& payload);
  BlockBuilder& set_rate(std::optional<std::uint64_t> rate);
  // Makes the outputs, and whatever else follows from the above.
  BlockOutputs build();

  // The rest is for a BlockSpec's `build`. What was not set has its default, and a bad value is refused.
  const std::string& path() const;
  const System& system() const;
  const Wires& wires(std::string_view group) const;
  const Wire& first(std::string_view group = "in") const;
  bool given(std::string_view param) const;
  std::uint64_t number(std::string_view param) const;
  std::string text(std::string_view param) const;  // a policy, or the name of a field
  std::vector<std::uint64_t> list(std::string_view param) const;
  std::size_t count(std::string_view group, std::size_t usual) const;
  const Layout& payload() const;
  std::uint64_t rate(std::uint64_t usual) const;
  void set_period(Time period);
  // Adds a port with a new queue: latency 1, and depth for the full rate. The clock is the System's.
  Wire output(std::string_view group, const Layout& layout, std::uint64_t rate);
  // Adds ports that carry the payload of `in`, by default at its rate.
  void outputs_like_input(std::string_view group, std::size_t count);
  // An Error that names the block. `mend` says what is wrong and what to do.
  [[noreturn]] void refuse(std::string_view mend) const;

 private:
  friend class System;
  struct Call;
  BlockBuilder(const System& system, std::shared_ptr<BlockNode> node);
  void attach(std::string_view group, const Wire& wire);
  const ParamSpec& spec_of(std::string_view param) const;
  template <class Value>
  Value value_of(std::string_view param, const Value& initial) const;

  std::shared_ptr<Call> call_;
};

// A view of a topology under construction, from one scope and clock domain.
class System {
 public:
  explicit System(std::string name);

  System scope(std::string_view name) const;
  // The same scope in the domain that has an epoch every `period` ticks.
  System clock(Time period) const;
  Time period() const { return period_; }
  // What the graph tells the tools. Its names are whole paths: see `path` and `Wire::name`.
  Description& description() const;
  std::string path(std::string_view name) const { return scope_ + std::string(name); }
  FrozenGraph freeze() const;

  // A block with no name is called after its kind, with a number if that is taken.
  BlockBuilder add(const BlockSpec& spec, std::string_view name = "") const;
  Wire add_unfed_queue(const Layout& layout, std::uint64_t rate) const;
  // Gives each consumer of a queue that has several one of the copies that `copy` makes.
  void copy_shared_queues(const std::function<Wires(const System&, const Wire&, std::size_t)>& copy) const;

 private:
  friend class BlockBuilder;
  std::shared_ptr<Draft> draft_;
  std::string scope_;  // empty, or ends with a dot
  Time period_ = 1;
};

}  // namespace gfsim
