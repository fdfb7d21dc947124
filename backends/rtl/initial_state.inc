// Comes before Verilator's code, to choose the bits that its registers start with. Verilator has noise of its
// own, but cannot give the inverse of it.
#include <random>

#include "backends/rtl/driver.h"
#include "verilated.h"

namespace {

// Of the design that is being made.
thread_local gfsim::rtl::InitialState initial_state;
thread_local std::mt19937_64 initial_noise;

QData initial_bits(int bits) {
  const QData noise = initial_state.seed == 0 ? 0 : initial_noise();
  return (initial_state.inverted ? ~noise : noise) >> (64 - bits);
}

WDataOutP initial_words(int bits, WDataOutP words, ...) {
  for (int word = 0; 32 * word < bits; ++word) words[word] = initial_bits(std::min(32, bits - 32 * word));
  return words;
}

}  // namespace

#define VL_RAND_RESET_I(bits) initial_bits(bits)
#define VL_RAND_RESET_Q(bits) initial_bits(bits)
#define VL_RAND_RESET_W initial_words
// Their names in later releases.
#define VL_SCOPED_RAND_RESET_I(bits, ...) initial_bits(bits)
#define VL_SCOPED_RAND_RESET_Q(bits, ...) initial_bits(bits)
#define VL_SCOPED_RAND_RESET_W initial_words
