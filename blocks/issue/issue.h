#pragma once

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& issue_spec();

inline constexpr std::uint64_t max_window_entries = 4096;

template <class T>
struct IssueOptions {
  std::string name;
  std::uint64_t entries = 8;
  std::uint64_t staging = 1;
  FieldOf<T> needs, provides;
  std::string reuse = "never";
  FieldOf<T> after;  // for tokens that have a ticket from `reorder`
};

// A window for each of `lanes`, which issues one token an epoch unless its output is given a higher rate.
template <class T>
Streams<T> issue(const System& system, const Streams<T>& lanes, const Streams<T>& wakeups,
                 const IssueOptions<T>& options) {
  BlockBuilder block = system.add(issue_spec(), options.name);
  block.set("entries", options.entries).set("staging", options.staging).set("reuse", options.reuse);
  for (const Stream<T>& wakeup : wakeups) block.input("wakeup", wakeup);
  Streams<T> issued;
  for (const Stream<T>& lane : lanes) {
    const std::string after = lane.name_of(options.after);
    block.input("in", lane)
        .set("needs", lane.name_of(options.needs))
        .set("provides", lane.name_of(options.provides));
    block.set("after", after).set("ticket", after.empty() ? "" : "ticket");
    issued.push_back(lane.like(block.output("out", lane.layout(), 1)));
  }
  return issued;
}

}  // namespace gfsim
