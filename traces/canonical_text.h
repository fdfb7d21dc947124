// JSON as RFC 8785 spells it, and the content hash that is taken over that spelling.
#pragma once

#include <cstdint>
#include <future>
#include <string>
#include <string_view>

#include "support/sha256.h"

namespace gfsim::pto {

// RFC 8785 takes every number as a double, so larger whole numbers lose digits.
inline constexpr std::uint64_t max_exact_integer = (std::uint64_t{1} << 53) - 1;

void append_digits(std::string& out, std::uint64_t number, int base = 10);
void append_canonical(std::string& out, std::string_view text);  // with its quotes
void append_canonical(std::string& out, double number);
void append_canonical(std::string& out, std::int64_t number);
// The order of keys, which is that of UTF-16.
bool canonically_before(std::string_view a, std::string_view b);

// The hash of a `records` array. It costs more than the rest of reading, so it runs on a thread of its own.
class ContentHash {
 public:
  // Takes a record in RFC 8785 form, cut around the value of its sequence_id.
  void add(std::string_view head, std::uint64_t sequence, std::string_view tail);
  std::string finish();

 private:
  Sha256 sha_;
  std::string filling_ = "[", hashing_;
  bool first_ = true;
  std::future<void> hashed_;  // last, so that it is waited for before the rest goes
};

}  // namespace gfsim::pto
