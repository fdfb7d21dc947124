// What lies between a core's port and its data: one L2 for all cores, the links to it, and HBM.
#pragma once

#include "sim/builder/stream.h"
#include "sim/config.h"

namespace gfsim::ascend {

// `clock.mhz`, `chip.contending`, and the keys of L2, HBM and a core's port.
std::vector<KeySpec> memory_keys();

// A transfer of `rows` runs of `row_bytes`, a `pitch` apart. A payload may add fields of its own.
struct MemoryAccess : Payload {
  explicit MemoryAccess(std::string name = "MemoryAccess") : Payload(std::move(name)) {}

  NamedField address = add("address", 64);
  NamedField rows = add("rows", 32), row_bytes = add("row_bytes", 32);
  NamedField pitch = add("pitch", 42), stores = add("stores", 1), bypasses = add("bypasses", 1);
  NamedField hits = add("hits", 1);  // whatever L2 holds, for a what-if
  // The memory system fills in the rest, and replaces `address` with a key of L2.
  NamedField keys = add("keys", 16);
  NamedField port_bytes = add("port_bytes", 32), missed_bytes = add("missed_bytes", 32);
  NamedField entry_bytes = add("entry_bytes", 32), hbm_bytes = add("hbm_bytes", 32);
  NamedField read_bytes = add("read_bytes", 32), written_bytes = add("written_bytes", 32);
  NamedField loaded_bytes = add("loaded_bytes", 32), hit_bytes = add("hit_bytes", 32);
  NamedField load_cycles = add("load_cycles", 32), age = add("age", 24), awaits_hbm = add("awaits_hbm", 1);
};

// Returns the accesses, each once it is through the links, in no certain order. Those on `warming` only leave
// their entries in L2. Both must have the fields of MemoryAccess. The description gets totals and causes.
Wire memory_system(const System& system, const Config& config, const Wire& accesses,
                   const std::optional<Wire>& warming = {});

// Of an access that has come back: for how long it holds its core's port, counted from when it was sent, and
// how much later a load has its data.
Var port_cycles(const Config& config, const Var& store_bytes_per_cycle);
Var miss_latency(const Config& config);

}  // namespace gfsim::ascend
