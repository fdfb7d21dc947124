// BlockSpec: the one declaration of a kind of block. Checks, docs and both back ends' bindings read it.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sim/types.h"

namespace gfsim {

class BlockBuilder;
class BlockView;
class Follower;
class PrebuiltBlock;
class Site;
struct Graph;

enum class Direction : std::uint8_t { in, out, watch };  // a watcher is no consumer

// A group of ports. How many it has comes from the connections.
struct PortSpec {
  std::string_view name;
  Direction direction = Direction::in;
  std::size_t min = 1, max = 1;
  std::string_view carries;  // the group whose payload this one must have, if any
  bool mixed = false;        // the group's queues may differ in payload and rate
  bool may_rest = false;     // tokens left in its queues at the end are no deadlock
  bool marked = false;       // the provider visits only the inputs that a push has marked
  std::string_view help;
  // Whether the block looks at how many tokens these outputs hold. Its RTL gets that on <name>_held_i.
  bool (*reads_levels)(const BlockView&) = nullptr;
};

enum class ParamKind : std::uint8_t {
  structural,  // a number that shapes the hardware
  policy,      // one of `choices`; the first is the default
  constant,    // a number that can change with no new build
  list,        // structural numbers, each within the range
  field,       // a field of `port`'s payload, of up to `max` elements; it may be absent if `min` is 0
  expression   // over `port`'s payload, with `min` to `max` results
};

struct Series {
  Word first = 0, step = 1;
};

struct ParamSpec {
  std::string_view name;
  ParamKind kind = ParamKind::structural;
  std::uint64_t min = 1, max = 1, initial = 1;
  std::vector<std::string_view> choices;
  std::string_view port;
  std::string_view help;
  // For a field, or those that an expression reads: the most that generated tokens hold in it by default.
  Word (*generated_max)(const BlockView&) = nullptr;
  bool derived = false;           // the block sets it, and users do not
  std::string_view unsaved = {};  // the choice of a graph that was saved before there was this policy
  // For a field whose generated values must not be random, such as a key that counts up.
  Series (*generated_series)(const BlockView&) = nullptr;
};

// Whatever a block holds shows on a gauge: reports and deadlock diagnosis see nothing else of its inside.
struct GaugeSpec {
  std::string_view name;
  std::string_view per;       // one for each port of this group; empty for a single gauge
  std::string_view capacity;  // the parameter that sizes it; empty for 1
  bool drains = true;         // it is empty once all work is done
  std::string_view help;
  bool is_lane = false;  // it shows whether a lane is serving a token
  // How many a block has, if `per` does not say. It may be none.
  std::size_t (*count)(const BlockView&) = nullptr;
  std::string_view waits_for =
      {};  // in place of the BlockSpec's, in a deadlock where this gauge is the fullest
};

enum class Role : std::uint8_t { inner, source, sink };

struct BlockSpec {
  std::string_view kind;      // its folder is blocks/<kind>/, with provider.h and gfsim_<kind>.sv
  std::string_view provider;  // the class template in provider.h
  unsigned version = 1;
  std::string_view summary, timing;
  std::vector<PortSpec> ports;
  std::vector<ParamSpec> params;
  std::vector<GaugeSpec> gauges;
  // For deadlocks: what it waits for when it is stuck with room to push, and the parameter to raise.
  std::string_view waits_for, relieved_by;
  Role role = Role::inner;
  bool is_public = true;
  bool spans_clocks = false;
  // Refuses what the ranges above cannot. Whatever passes is safe to run, whoever wrote the graph.
  void (*check)(const BlockView&) = nullptr;
  std::unique_ptr<PrebuiltBlock> (*make_prebuilt)(const Site&) = nullptr;
  // About how many bytes of tables the provider keeps, if they can be large. Tokens are counted apart.
  std::uint64_t (*storage_bytes)(const BlockView&) = nullptr;
  // Makes a new block's outputs and sets its derived parameters. Without one,
  // every output carries the payload of `in`, at its rate.
  void (*build)(BlockBuilder&) = nullptr;
  // Derives those again after sizes have changed in a frozen graph.
  void (*follow)(Follower&) = nullptr;
  // Adds what a block needs elsewhere in its topology, once that is whole and before it is checked.
  void (*complete)(Graph&, std::size_t block) = nullptr;
};

}  // namespace gfsim
