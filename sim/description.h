// What a graph tells the tools: how it takes a trace, and what to report. No block reads it, so it changes no
// timing. Queues, gauges and blocks go by name, and whatever is left out has a default (see `Outline`).
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/types.h"

namespace gfsim {

inline constexpr std::size_t max_named_stages = 8;

struct Description {
  // A place where a block of a trace runs.
  struct Core {
    std::string name;
    // By the unit whose records each takes: `cube`, `vector0`, `vector1`, or "" for all of them.
    std::map<std::string, std::string> sources;
  };

  // A column of the timestamps: a token's push to, or pop from, any of some queues.
  struct Stage {
    std::string name;
    bool is_pop = false;
    std::vector<std::string> queues;
    std::string letter = {};  // for pipeline diagrams; `X` is the stage in which a token executes
    // A field, if a transfer stands for so many of a source's tokens, oldest first: a run that retires.
    // The stage then has one queue for each source, in the order of `cores`.
    std::string counted_by = {};
  };

  // A swimlane: something that serves one token at a time.
  struct Lane {
    std::string name, kind;   // lanes of one kind, in one core, could do each other's work
    std::string gauge;        // is above 0 while the lane is busy
    std::string window = {};  // the gauge of the tokens that wait for it
    // Only this lane's tokens are pushed there, which tells their lane on any back end.
    std::string queue = {};
    std::string core = {};  // on a chip: whose it is; empty if it is shared
  };

  // A sum over the tokens that are pushed to some queues.
  struct Total {
    enum class Kind : std::uint8_t {
      sum,     // of the field
      bytes,   // the same, and reports give its rate: the traffic of a link
      counts,  // how many tokens had each value of the field
    };
    std::string name;
    Kind kind = Kind::sum;
    std::vector<std::string> queues;
    std::string field;
    std::string share_of = {};  // another total, if this one is reported as a share of it: a hit rate
    Word bytes_per_cycle = 0;   // the link's peak, if it is known
  };

  // Instructions whose price is less sure than the others'. Results say how many there were.
  struct Caveat {
    std::string name;  // the summary's member: "flat_priced"
    std::string what;  // what they have: "a flat price"
    std::string why;   // the likely cause, and the mend
    std::vector<std::string> opcodes;
  };

  // A change that is worth simulating. It is left out if a key is unknown or would leave its range.
  struct WhatIf {
    struct Change {
      std::string key;
      Word times = 1, plus = 0;
    };
    std::string description;  // "twice the ROB"
    std::vector<Change> changes;
    std::string lane_kind = {};     // whose work it shortens or shares out; left out if there was none
    bool changes_prices = false;    // left out if it lowers no price in the trace
    std::string if_waited_on = {};  // a gauge; left out if no token waited for it
  };

  // With no cores, the graph is one core with one source, and each block of a trace gets a copy of it.
  // Otherwise it is a whole chip, and each block goes to the next free core.
  std::vector<Core> cores;
  // Options of the feed, such as `semantics`. docs/machines.md lists them.
  std::map<std::string, std::string> feed;

  std::vector<Stage> stages;  // in the order in which tokens pass them
  std::vector<Lane> lanes;
  std::vector<Total> totals;
  std::vector<Caveat> caveats;
  std::vector<WhatIf> what_ifs;
  std::map<std::string, std::string> labels;  // what reports call a gauge or a queue
  // What `explain` calls the time lost at a gauge, a queue or a block: "ROB full". The key may end in
  // `:full`, `:rate`, `:latency` or `:not_before` to name only that. `{kind}` is that of the token's lane.
  std::map<std::string, std::string> causes;
  std::map<std::string, std::string>
      headline_gauges;  // those whose mean is in the summary, and under what name
  std::map<std::string, std::string>
      peak_gauges;  // the same for peaks, of which the highest of a name counts

  // Whether the cores take each unit of a block at a source of its own.
  bool has_units() const { return !cores.empty() && !cores[0].sources.contains(""); }

  Word clock_mhz = 0;             // 0 if time is only counted in cycles
  Word peak_bytes_per_cycle = 0;  // of the graph, to and from global memory
  Word peak_macs_per_cycle = 0;   // of the graph, at 16 bits
};

}  // namespace gfsim
