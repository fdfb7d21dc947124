// A part of `schedule`.
#pragma once

#include "blocks/reorder/reorder.h"

namespace gfsim {

const BlockSpec& rename_spec();

inline constexpr std::uint64_t max_tags = 1U << 24;
inline constexpr std::uint64_t max_tag_list = 64;

// The width that lists of keys need. They become lists of tags: the tag plus 1, under a generation bit.
constexpr std::uint64_t tag_bits(std::uint64_t tags) {
  return static_cast<std::uint64_t>(std::bit_width(tags)) + 1;
}

template <class T>
struct RenameOptions {
  std::uint64_t tags = 64;
  FieldOf<T> reads, writes;
  bool generations = true;
  std::string tags_key;
};

template <class T>
Stream<T> rename(const System& system, const Stream<T>& in, const Stream<RetiredRun>& released,
                 const RenameOptions<T>& options) {
  BlockBuilder block = system.add(rename_spec());
  block.input("in", in).input("released", released).set("count", "count");
  block.set("tags", options.tags).set_config_key("tags", options.tags_key);
  block.set("entries", std::uint64_t{released.payload().faults.count});
  block.set("generations", options.generations ? "alternate" : "none");
  block.set("reads", in.name_of(options.reads)).set("writes", in.name_of(options.writes));
  return in.like(block.output("out", in.layout(), in.shape().rate));
}

}  // namespace gfsim
