#pragma once

#include "sim/builder/stream.h"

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
  std::optional<std::uint64_t> width;
  std::string policy = "oldest";
  std::string entries_key;
};

// A window for each of `lanes`. With no `width`, each issues one token an epoch, or as many as its output
// takes.
template <class T>
Streams<T> issue(const System& system, const Streams<T>& lanes, const Streams<T>& wakeups,
                 const IssueOptions<T>& options) {
  BlockBuilder block = system.add(issue_spec(), options.name);
  block.inputs("in", lanes).inputs("wakeup", wakeups).first();
  const Stream<T>& in = lanes[0];
  block.set("entries", options.entries).set("staging", options.staging).set("reuse", options.reuse);
  block.set_if_given("width", options.width)
      .set("policy", options.policy)
      .set_config_key("entries", options.entries_key);
  block.set("needs", in.name_of(options.needs)).set("provides", in.name_of(options.provides));
  return in.like(block.set("after", in.name_of(options.after)).build()["out"]);
}

}  // namespace gfsim
