#pragma once

#include "blocks/reorder/limits.h"
#include "blocks/source/source.h"

namespace gfsim {

const BlockSpec& reorder_spec();

// The tokens that retire in one epoch.
struct RetiredRun : Payload {
  explicit RetiredRun(std::uint64_t entries)
      : Payload("RetiredRun"),
        first(add("first", ticket_bits(entries))),
        count(add("count", std::bit_width(entries))),
        faults(add("faults", 1, entries)) {}
  NamedField first, count, faults;
};

template <class T>
struct ReorderOptions {
  std::string name;
  std::uint64_t entries = default_reorder_entries;
  std::uint64_t alloc_width = 1;
  FieldOf<T> fault;
  bool with_released = false;
  std::optional<Feedback<Hold>> hold;  // is connected here, and tells a source when the buffer is full
  std::string entries_key;
  std::optional<std::uint64_t> width;  // most retirements in an epoch
};

template <class T, class Retired = T>
struct Reordered {
  Stream<T> allocated;  // with the field `ticket` added
  Stream<Retired> retired;
  std::optional<Stream<RetiredRun>> released;
};

// Adds a reorder that works by tickets. `retire` is its policy.
template <class T, class Retired>
Reordered<T, Retired> add_reorder(const System& system, const Stream<T>& in, const Stream<T>& done,
                                  const ReorderOptions<T>& options, const char* retire) {
  BlockBuilder block = system.add(reorder_spec(), options.name);
  block.input("in", in).input("done", done).set("retire", retire).set("fault", done.name_of(options.fault));
  block.set("entries", options.entries).set_config_key("entries", options.entries_key);
  block.set("alloc_width", options.alloc_width).set_if_given("width", options.width);
  block.set_count("released", options.with_released ? 1 : 0).set_count("hold", options.hold ? 1 : 0);
  const BlockOutputs out = block.build();
  if (options.hold) options.hold->join_to(out.one("hold"));
  const RetiredRun run(options.entries);
  std::optional<Stream<RetiredRun>> released;
  if (options.with_released) released.emplace(out.one("released"), run);
  if constexpr (std::same_as<Retired, RetiredRun>) {
    return {in.like(out.one("allocated")), {out.one("retired"), run}, released};
  } else {
    return {in.like(out.one("allocated")), in.like(out.one("retired")), released};
  }
}

// A reorder buffer. Send `allocated` on its way, and bring each token back on `done`.
template <class T>
Reordered<T> reorder(const System& system, const Stream<T>& in, const Stream<T>& done,
                     const ReorderOptions<T>& options = {}) {
  return add_reorder<T, T>(system, in, done, options, "tokens");
}

// The same, but one RetiredRun stands for all the tokens that retire in an epoch.
template <class T>
Reordered<T, RetiredRun> reorder_in_runs(const System& system, const Stream<T>& in, const Stream<T>& done,
                                         const ReorderOptions<T>& options = {}) {
  return add_reorder<T, RetiredRun>(system, in, done, options, "runs");
}

template <class T>
struct KeyedReorderOptions {
  std::string name;
  FieldOf<T> by;
  std::uint64_t entries = default_reorder_entries;
  std::optional<std::uint64_t> width;
  Word start = 0;
};

// Puts tokens out in the order of a key that counts up from `start` and wraps. See room.h for how it keeps
// tokens from getting further ahead than it can hold.
template <class T>
Stream<T> reorder(const System& system, const Stream<T>& in, const KeyedReorderOptions<T>& options) {
  BlockBuilder block = system.add(reorder_spec(), options.name);
  block.input("in", in).set("by", in.name_of(options.by)).set("entries", options.entries);
  return in.like(
      block.set_if_given("width", options.width).set("start", options.start).build().one("retired"));
}

}  // namespace gfsim
