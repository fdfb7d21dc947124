// What every fuzzer asks: any bytes are either refused with an Error or give something that holds together.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "support/error.h"

namespace gfsim::fuzz {

inline void insist(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", claim);
  std::abort();
}

// Any exception but Error escapes, and is a finding.
template <class Read>
auto unless_refused(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace gfsim::fuzz

#define GFSIM_FUZZER(check)                                                            \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) { \
    check(std::string(reinterpret_cast<const char*>(bytes), size));                    \
    return 0;                                                                          \
  }
