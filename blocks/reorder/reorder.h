#pragma once

#include <bit>

#include "blocks/source/source.h"

namespace gfsim {

const BlockSpec& reorder_spec();

inline constexpr std::uint64_t max_reorder_entries = 1U << 14;

// Tickets count up and wrap around. Two bits more than an entry's number keep apart a token's ticket and
// those of all that are up to `entries` older or younger.
constexpr std::uint64_t ticket_bits(std::uint64_t entries) {
  return static_cast<std::uint64_t>(std::countr_zero(std::bit_ceil(entries))) + 2;
}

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
  std::uint64_t entries = 16;
  std::uint64_t alloc_width = 1;
  FieldOf<T> fault;
  bool with_released = false;
  std::optional<Feedback<Hold>> hold;  // is connected here, and tells a source when the buffer is full
  std::string entries_key;
};

template <class T>
struct Reordered {
  Stream<T> allocated;  // with the field `ticket` added
  Stream<RetiredRun> retired;
  std::optional<Stream<RetiredRun>> released;
};

template <class T>
Reordered<T> reorder(const System& system, const Stream<T>& in, const Stream<T>& done,
                     const ReorderOptions<T>& options = {}) {
  BlockBuilder block = system.add(reorder_spec(), options.name);
  block.input("in", in)
      .input("done", done)
      .set("entries", options.entries)
      .set("alloc_width", options.alloc_width);
  block.set("fault", done.name_of(options.fault)).set_config_key("entries", options.entries_key);
  for (const char* field : {"ticket", "first", "count", "faults"}) block.set(field, field);

  // Freezing refuses a size that is out of range, and says more than a layout could.
  const std::uint64_t entries = options.entries - 1 < max_reorder_entries ? options.entries : 1;
  const RetiredRun run(entries);
  Layout ticketed = in.layout().renamed("Ticketed" + in.layout().name());
  ticketed.add("ticket", ticket_bits(entries));
  Reordered<T> outputs{in.like(block.output("allocated", ticketed, in.shape().rate)),
                       {block.output("retired", run, 1), run}};
  if (options.with_released) outputs.released = outputs.retired.like(block.output("released", run, 1));
  if (options.hold) options.hold->join_to(block.output("hold", Hold(), 1));
  return outputs;
}

}  // namespace gfsim
