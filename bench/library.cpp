// Times the library's stages on one trace, each alone on one thread, and prints them in floors as JSON.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "backends/choice.h"
#include "support/process.h"
#include "topologies/davinci/run.h"

namespace {

double seconds_of(const std::function<void()>& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The two take turns, so that a busy spell slows both.
double median_ratio(const std::function<void()>& job, const std::function<void()>& yardstick) {
  std::array<double, 11> ratios{};
  for (double& ratio : ratios) ratio = seconds_of(job) / seconds_of(yardstick);
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace gfsim;
  if (argc != 4) throw std::invalid_argument("usage: bench_library CONFIG TRACE FLOOR");
  const davinci::Config config = davinci::Config::load(argv[1]);
  const auto horizon = static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
  const davinci::Program program = davinci::decode(*pto::open_trace(argv[2]), config.semantics(), horizon);

  const auto floor = [&] {
    if (run_process({argv[3], argv[2]}).status != 0) throw std::runtime_error("the floor program failed");
  };
  const auto in_floors = [&](const std::function<void()>& job) { return median_ratio(job, floor); };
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
    return in_floors([&] {
      davinci::run(config, program, {.backend = [&](const FrozenGraph&) -> const Backend& { return ready; }});
    });
  };
  fmt::print(R"({{"read": {}, "read_and_decode": {}, "specialized": {}, "prebuilt": {}, "general": {}}})",
             in_floors([&] { read(false); }), in_floors([&] { read(true); }),
             simulate(backend_named("specialized")), simulate(backend_named("prebuilt")), simulate(prebuilt));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
