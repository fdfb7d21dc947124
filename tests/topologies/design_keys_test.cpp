// A small case for each key that changes the pipeline, with its timestamps worked out from docs/model.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/topologies/runs.h"

namespace gfsim::test {
namespace {

using Cycles = std::vector<Time>;

// Tiles are numbered, and hold so many times 512 bytes: a TADD takes `size` + 4 cycles, and a TLOAD `size`.
std::string on_tiles(std::string_view opcode, const std::vector<int>& inputs, int output, int size = 1) {
  const auto tile = [&](int number) {
    return fmt::format(R"({{"address":{},"shape":[{},128],"dtype":"float32"}})", number << 20, size);
  };
  std::vector<std::string> listed(inputs.size());
  std::ranges::transform(inputs, listed.begin(), tile);
  return fmt::format(R"({{"opcode":"{}","input_tiles":[{}],"output_tiles":[{}]}})"
                     "\n",
                     opcode, fmt::join(listed, ","), tile(output));
}

TimedRun run_with(const std::vector<std::string>& settings, const std::string& trace) {
  Config config = default_davinci().with("frontend_width.width=4");
  for (const std::string& setting : settings) config.set(setting);
  return timed_run(config, trace);
}

Cycles stamps_at(std::size_t stage, const TimedRun& run) {
  Cycles cycles;
  for (const Executed& instruction : run.timeline.cores.at(0)) cycles.push_back(instruction.stamps[stage]);
  return cycles;
}

std::string lanes_in(const TimedRun& run) {
  std::string names;
  for (const Executed& instruction : run.timeline.cores.at(0))
    names += run.result.outline->lanes.at(instruction.lane).name + " ";
  return names;
}

}  // namespace

TEST_CASE("a latency frees the engine, but not the consumers") {
  const std::string trace = on_tiles("TADD", {}, 1) + on_tiles("TADD", {}, 2) + on_tiles("TMUL", {1}, 3);
  const TimedRun run = run_with({"opcode.TADD.latency=20"}, trace);
  CHECK(stamps_at(stage::start, run) == Cycles{0, 5, 26});
  CHECK(stamps_at(stage::complete, run) == Cycles{25, 30, 31});
}

TEST_CASE("an opcode on an engine of its own does not wait for the others") {
  const std::string trace = on_tiles("TADD", {}, 1, 96) + on_tiles("TMOV", {}, 2);
  CHECK(stamps_at(stage::start, run_with({}, trace)) == Cycles{0, 100});
  const TimedRun run = run_with({"engine.mover.count=1", "opcode.TMOV.engine=mover"}, trace);
  CHECK(stamps_at(stage::complete, run) == Cycles{100, 5});
  CHECK(lanes_in(run) == "vec0 mover0 ");
  CHECK(run.result.utilization("mover") == Approx(5.0 / 103));
}

TEST_CASE("a kind of engine must be declared, and should have work") {
  const Config config = default_davinci();
  CHECK_THROWS_WITH(config.with("opcode.TMOV.engine=vecc").elaborate(),
                    has("did you mean 'vec'") && has("engine.vecc.count"));
  CHECK_THROWS_WITH(config.with("engine.vec.count=2").elaborate(), has("set vec.count"));
  CHECK_THROWS_WITH(config.with("opcode.TEXPP.cycles=1"), has("'TEXP'"));
  CHECK_THAT(config.with("engine.mover.count=1").notes().at(0), has("nothing runs on the mover engines"));
}

TEST_CASE("least-loaded dispatch passes over a lane that is still busy") {
  // One is dispatched in each cycle. The scalar instructions let the short TADD complete.
  std::string trace = on_tiles("TADD", {}, 1, 96) + on_tiles("TADD", {}, 2);
  for (int i = 0; i < 8; ++i) trace += on_tiles("TASSIGN", {}, 9);
  trace += on_tiles("TADD", {}, 3);
  std::vector<std::string> settings{"frontend_width.width=1", "vec.count=2"};
  CHECK(stamps_at(stage::start, run_with(settings, trace)).back() == 100);
  settings.emplace_back("dispatch.policy=least_loaded");
  const TimedRun run = run_with(settings, trace);
  CHECK(stamps_at(stage::start, run).back() == 10);
  CHECK(lanes_in(run).ends_with("vec1 "));
}

TEST_CASE("in-order issue holds a ready instruction behind one that waits") {
  const std::string trace = on_tiles("TLOAD", {}, 1, 50) + on_tiles("TADD", {1}, 2) + on_tiles("TADD", {}, 3);
  CHECK(stamps_at(stage::start, run_with({}, trace)) == Cycles{0, 51, 1});
  CHECK(stamps_at(stage::start, run_with({"issue_queue.policy=in_order"}, trace)) == Cycles{0, 51, 56});
}

TEST_CASE("a second completion bus wakes two consumers at once") {
  // The TADD and the TLOAD both complete in cycle 5.
  const std::string trace = on_tiles("TADD", {}, 1) + on_tiles("TLOAD", {}, 2, 5) +
                            on_tiles("TSTORE", {1}, 3) + on_tiles("TMUL", {2}, 4);
  CHECK(stamps_at(stage::start, run_with({}, trace)) == Cycles{0, 0, 6, 7});
  CHECK(stamps_at(stage::start, run_with({"completion.buses=2"}, trace)) == Cycles{0, 0, 6, 6});
}

TEST_CASE("a retire width spreads out what waited behind a slow instruction") {
  std::string trace = on_tiles("TLOAD", {}, 1, 50);
  for (int i = 0; i < 4; ++i) trace += on_tiles("TASSIGN", {}, 9);
  CHECK(stamps_at(stage::retire, run_with({}, trace)) == Cycles{52, 52, 52, 52, 52});
  CHECK(stamps_at(stage::retire, run_with({"rob.retire_width=2"}, trace)) == Cycles{52, 52, 53, 53, 54});
}

TEST_CASE("rename waits for tile storage, which a write frees when it retires") {
  // Three versions of one tile of 5,120 bytes. The second load retires in cycle 22, and frees the first.
  const std::string load = on_tiles("TLOAD", {}, 1, 10), trace = load + load + load;
  const auto peak = [](const TimedRun& run) { return run.result.figures.at(0); };
  CHECK(peak(run_with({}, trace)) == std::pair<std::string, std::uint64_t>("peak_live_tile_bytes", 3 * 5120));
  const TimedRun limited = run_with({"rename.tile_bytes=15359"}, trace);
  CHECK(stamps_at(stage::rename, limited) == Cycles{0, 0, 22});
  CHECK(peak(limited).second == 2 * std::uint64_t{5120});
  CHECK(run_with({"rename.tile_bytes=10239"}, trace).result.deadlock.value().raise == "rename.tile_bytes");
}

}  // namespace gfsim::test
