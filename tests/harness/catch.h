// Catch2 2 and 3 under one name.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>

// Ends the test, which CTest then lists as skipped.
#define SKIP_UNLESS(condition, reason) \
  if (!(condition)) {                  \
    WARN("SKIPPED: " << (reason));     \
    return;                            \
  }

namespace gfsim::test {

// Matches text, or an exception's message, that contains `part`.
inline auto has(const std::string& part) {
#if __has_include(<catch2/catch_test_macros.hpp>)
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

}  // namespace gfsim::test
