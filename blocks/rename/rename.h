// A part of the out-of-order back end in blocks/schedule/out_of_order.h.
#pragma once

#include "blocks/rename/limits.h"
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
  FieldOf<T> sizes;
  std::uint64_t bytes = max_live_bytes;
  std::string bytes_key;
};

template <class T>
Stream<T> rename(const System& system, const Stream<T>& in, const Stream<RetiredRun>& released,
                 const RenameOptions<T>& options) {
  BlockBuilder block = system.add(rename_spec());
  block.input("in", in).input("released", released);
  block.set("tags", options.tags).set_config_key("tags", options.tags_key);
  block.set("generations", options.generations ? "alternate" : "none");
  block.set("reads", in.name_of(options.reads)).set("writes", in.name_of(options.writes));
  block.set("sizes", in.name_of(options.sizes))
      .set("bytes", options.bytes)
      .set_config_key("bytes", options.bytes_key);
  return in.like(block.build().one());
}

}  // namespace gfsim
