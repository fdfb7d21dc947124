// Runs one model on gfsim or on SystemC, so that their speeds can be compared.
#include <fmt/format.h>

#include <algorithm>

#include "backends/choice.h"
#include "bench/systemc/models.h"
#include "support/parse.h"

// SystemC's library refers to this. Its own main would print a banner.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

int main(int argc, char** argv) try {
  using namespace gfsim::bench;
  constexpr std::array<std::string_view, 3> models{"pipeline", "amplifier", "crossbar"};
  const auto* name = argc < 3 ? models.end() : std::ranges::find(models, argv[1]);
  std::uint64_t tokens = 1'000'000;
  if (name == models.end() || argc > 4 || (argc == 4 && !gfsim::parse_number(argv[3], tokens)) ||
      tokens == 0) {
    fmt::print(stderr,
               "usage: bench_systemc pipeline|amplifier|crossbar systemc|specialized|prebuilt [TOKENS]\n");
    return 2;
  }
  const auto model = static_cast<Model>(name - models.begin());
  const Tally tally = std::string_view(argv[2]) == "systemc"
                          ? run_on_systemc(model, tokens)
                          : run_on_gfsim(model, tokens, gfsim::backend_named(argv[2]));
  fmt::print("tokens: {}\nchecksum: {:016x}\ncycles: {}\nseconds: {:.6f}\ncpu_seconds: {:.6f}\n",
             tally.tokens, tally.checksum, tally.cycles, tally.seconds, tally.cpu_seconds);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_systemc: %s\n", error.what());
  return 2;
}
