#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& table_spec();

template <class Read, class Write = Read>
struct TableOptions {
  std::string name;
  std::uint64_t entries = 16;
  FieldOf<Read> key, value;
  FieldOf<Write> write_key, write_value;
  std::string update = "none";
  FieldOf<Read> operand;
  std::uint64_t ways = 0;
  FieldOf<Read> hit;
  std::string allocate = "always";
};

// A table block that lacks only its writes.
template <class Read, class Write>
BlockBuilder add_table(const System& system, const Stream<Read>& reads,
                       const TableOptions<Read, Write>& options) {
  BlockBuilder block = system.add(table_spec(), options.name);
  block.input("in", reads).set("entries", options.entries).set("ways", options.ways);
  block.set("update", options.update).set("allocate", options.allocate);
  block.set("key", reads.name_of(options.key)).set("value", reads.name_of(options.value));
  return block.set("operand", reads.name_of(options.operand)).set("hit", reads.name_of(options.hit));
}

// Returns the reads, with `value` filled in.
template <class Read, class Write>
Stream<Read> table(const System& system, const Stream<Read>& reads, const Stream<Write>& writes,
                   const TableOptions<Read, Write>& options) {
  BlockBuilder block = add_table(system, reads, options);
  block.input("writes", writes).set("write_key", writes.name_of(options.write_key));
  return reads.like(block.set("write_value", writes.name_of(options.write_value)).build().one());
}

// A table that only its reads change, by `update` or by their misses.
template <class Read>
Stream<Read> table(const System& system, const Stream<Read>& reads, const TableOptions<Read>& options) {
  return reads.like(add_table(system, reads, options).build().one());
}

}  // namespace gfsim
