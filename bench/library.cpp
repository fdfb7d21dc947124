// Times the library's stages on one trace, each alone on one thread, and prints the seconds as JSON.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "backends/choice.h"
#include "topologies/davinci/run.h"

namespace {

double median_seconds(const std::function<void()>& job) {
  std::array<double, 9> seconds{};
  for (double& taken : seconds) {
    const auto start = std::chrono::steady_clock::now();
    job();
    taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace gfsim;
  if (argc != 3) throw std::invalid_argument("usage: bench_library CONFIG TRACE");
  const davinci::Config config = davinci::Config::load(argv[1]);
  const auto horizon = static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
  const davinci::Program program = davinci::decode(*pto::open_trace(argv[2]), config.semantics(), horizon);

  const auto read = [&](bool decode) {
    davinci::Decoder decoder(argv[2], config.semantics(), horizon);
    davinci::Program part;
    const auto reader = pto::open_trace(argv[2]);
    for (pto::Batch batch; reader->next(batch); decoder.start_over(part)) {
      if (decode) decoder.decode(batch.records, part);
    }
  };
  const auto simulate = [&](const BackendChoice& backend) {
    const Backend ready = backend(davinci::run(config, program).graph);
    return median_seconds([&] {
      davinci::run(config, program, {.backend = [&](const FrozenGraph&) -> const Backend& { return ready; }});
    });
  };
  fmt::print(R"({{"read": {}, "read_and_decode": {}, "specialized": {}, "prebuilt": {}, "general": {}}})",
             median_seconds([&] { read(false); }), median_seconds([&] { read(true); }),
             simulate(backend_named("specialized")), simulate(backend_named("prebuilt")), simulate(prebuilt));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
