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
  FieldOf<T> address, write, data, result;
  Word init = 0;
  std::string answer = "new";
};

// Returns the responses of each port: its requests, in order, with the answer in `result` or else in `data`.
template <class T>
Streams<T> memory(const System& system, const Streams<T>& ports, const MemoryOptions<T>& options) {
  BlockBuilder block = system.add(memory_spec(), options.name);
  block.inputs("in", ports).first();
  const Stream<T>& in = ports[0];
  block.set("words", options.words).set("banks", options.banks).set("init", options.init);
  block.set("latency", options.latency).set("bank_cycles", options.bank_cycles).set("answer", options.answer);
  block.set("address", in.name_of(options.address)).set("write", in.name_of(options.write));
  block.set("data", in.name_of(options.data)).set("result", in.name_of(options.result));
  return in.like(block.build()["out"]);
}

template <class T>
Stream<T> memory(const System& system, const Stream<T>& requests, const MemoryOptions<T>& options) {
  return memory(system, Streams<T>{requests}, options)[0];
}

}  // namespace gfsim
