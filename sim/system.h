// The builder. A topology is an ordinary function over a System; queues are the Streams that blocks return.
#pragma once

#include <optional>

#include "sim/graph.h"
#include "sim/var.h"

namespace gfsim {

struct Draft;

// A queue under construction, whatever it carries.
class Wire {
 public:
  const Layout& layout() const;
  const QueueShape& shape() const;
  const std::string& name() const;
  Time period() const;
  void set_shape(const QueueShape& shape) const;
  void set_name(std::string_view name) const;  // within its producer's scope
  // Makes this queue, which has no producer yet, and `produced` one queue.
  void join_to(const Wire& produced) const;

 private:
  friend class System;
  friend class BlockBuilder;
  Wire(std::shared_ptr<Draft> draft, std::size_t queue) : draft_(std::move(draft)), queue_(queue) {}

  std::shared_ptr<Draft> draft_;
  std::size_t queue_;
};

// What a block's builder function fills in, by the names in its BlockSpec.
class BlockBuilder {
 public:
  BlockBuilder& input(std::string_view group, const Wire& wire);
  // Adds a port with a new queue: latency 1, and depth for the full rate. The clock is the block's by
  // default.
  Wire output(std::string_view group, const Layout& layout, std::uint64_t rate,
              std::optional<Time> period = {});
  BlockBuilder& set(std::string_view param, ParamValue value);
  BlockBuilder& set_expression(std::string_view param, const std::vector<Var>& results);
  // Names the config key that sets a parameter, for messages.
  BlockBuilder& set_config_key(std::string_view param, std::string_view key);
  // An Error that names the block. `mend` says what is wrong and what to do.
  [[noreturn]] void refuse(std::string_view mend) const;

 private:
  friend class System;
  BlockBuilder(std::shared_ptr<Draft> draft, std::size_t block, std::string scope)
      : draft_(std::move(draft)), block_(block), scope_(std::move(scope)) {}

  std::shared_ptr<Draft> draft_;
  std::size_t block_;
  std::string scope_;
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

 private:
  std::shared_ptr<Draft> draft_;
  std::string scope_;  // empty, or ends with a dot
  Time period_ = 1;
};

}  // namespace gfsim
