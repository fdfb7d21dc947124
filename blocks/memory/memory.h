#pragma once

#include "blocks/pipeline/pipeline.h"

namespace gfsim {

const BlockSpec& memory_spec();

template <class T>
struct MemoryOptions {
  std::string name;
  std::uint64_t words = 1024;
  std::uint64_t banks = 1;
  std::uint64_t latency = 1;
  std::uint64_t bank_cycles = 1;
  FieldOf<T> address, write, data;
};

// Returns the responses: each request, in order, with `data` as the memory then holds it.
template <class T>
Stream<T> memory(const System& system, const Stream<T>& requests, const MemoryOptions<T>& options) {
  BlockBuilder block = system.add(memory_spec(), options.name);
  block.set("words", options.words).set("banks", options.banks);
  block.set("latency", options.latency).set("bank_cycles", options.bank_cycles);
  block.set("address", requests.name_of(options.address))
      .set("write", requests.name_of(options.write))
      .set("data", requests.name_of(options.data));
  return requests.like(connect_stages(block, requests));
}

}  // namespace gfsim
