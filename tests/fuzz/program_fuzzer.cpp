#include "tests/fuzz/fuzz.h"
#include "tests/traces/assembly/any_program.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t capacity);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  std::mt19937 random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(bytes, size, capacity);
  char* const text = reinterpret_cast<char*>(bytes);
  return gfsim::test::mutated({text, size}, random).copy(text, capacity);
}

GFSIM_FUZZER(gfsim::test::runs_or_is_refused)
