// A fast serial link hands words of four bytes to a slow core, which scrambles them and sends them back.
#pragma once

#include "blocks/catalog.h"

namespace gfsim::examples {

struct Bytes : Payload {
  explicit Bytes(std::uint64_t count = 1) : Payload("Bytes"), data(add("data", 8 * count)) {}
  NamedField data;
};

struct BridgeConfig {
  Time link_period = 2, core_period = 7;  // in ticks
  std::uint64_t depth = 8, synchronizer_stages = 2;
  Word key = 0x0badcafe;
};

inline void clock_bridge(const System& system, const BridgeConfig& config = {}) {
  const System link = system.scope("link").clock(config.link_period);
  const System core = system.scope("core").clock(config.core_period);
  const CdcOptions crossing{.depth = config.depth, .stages = config.synchronizer_stages};
  const auto scramble = [](auto word, auto key) { return word.with(&Bytes::data, word[&Bytes::data] ^ key); };

  const auto received = adapt(link, source<Bytes>(link), Bytes(4), {.name = "pack"});
  const auto scrambled =
      compute(core, cdc(core, received, crossing), scramble, Var::constant("key", config.key));
  sink(link, adapt(link, cdc(link, scrambled, crossing), Bytes(1), {.name = "unpack"}));
}

}  // namespace gfsim::examples
