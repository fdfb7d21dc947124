#pragma once

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& adapt_spec();

struct AdaptOptions {
  std::string name;
  std::optional<std::uint64_t> rate;  // of the output; by default that of the input
};

Wire adapt_layout(const System& system, const Wire& in, const Layout& to, const AdaptOptions& options);

// The two payloads have the same fields. In the wide one, each has N times the elements or N times the bits,
// and the first narrow token is the lowest. N and the direction follow from that.
template <class From, class To>
Stream<To> adapt(const System& system, const Stream<From>& in, const To& payload,
                 const AdaptOptions& options = {}) {
  return {adapt_layout(system, in, payload, options), payload};
}

}  // namespace gfsim
