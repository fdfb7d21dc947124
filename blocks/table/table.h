#pragma once

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& table_spec();

template <class Read, class Write>
struct TableOptions {
  std::string name;
  std::uint64_t entries = 16;
  FieldOf<Read> key, value;
  FieldOf<Write> write_key, write_value;
};

// Returns the reads, with `value` filled in.
template <class Read, class Write>
Stream<Read> table(const System& system, const Stream<Read>& reads, const Stream<Write>& writes,
                   const TableOptions<Read, Write>& options) {
  BlockBuilder block = system.add(table_spec(), options.name);
  block.input("in", reads).input("writes", writes).set("entries", options.entries);
  block.set("key", reads.name_of(options.key)).set("value", reads.name_of(options.value));
  block.set("write_key", writes.name_of(options.write_key))
      .set("write_value", writes.name_of(options.write_value));
  return reads.like(block.output("out", reads.layout(), reads.shape().rate));
}

}  // namespace gfsim
