#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& adapt_spec();

struct AdaptOptions {
  std::string name;
  std::optional<std::uint64_t> rate;  // of the output; by default that of the input
};

// The two payloads have the same fields. In the wide one, each has N times the elements or N times the bits,
// and the first narrow token is the lowest. N and the direction follow from that.
template <class From, class To>
Stream<To> adapt(const System& system, const Stream<From>& in, const To& payload,
                 const AdaptOptions& options = {}) {
  BlockBuilder block = system.add(adapt_spec(), options.name);
  return {block.input("in", in).set_payload(payload).set_rate(options.rate).build().one(), payload};
}

}  // namespace gfsim
