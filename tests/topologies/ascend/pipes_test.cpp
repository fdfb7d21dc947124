// Each rule of a core, on a case that is worked out in the test.
#include "tests/topologies/ascend/kernels.h"

namespace gfsim::test::ascend {
namespace {

constexpr Time add_cycles = 24 + 32 * 2;           // 8 KiB is 32 repeats
constexpr Time cold_load = 8192 / 32 + 193 + 200;  // its own time, its latency, and that of HBM

const Operand left{"Left", 0, 128, 64}, right{"Right", 0, 64, 256}, acc{"Acc", 0, 128, 256, 0, "float32"};

Time price_of(const char* unit, const char* opcode, const std::vector<Operand>& inputs, const Operand& output,
              const Config& config = small_chip()) {
  return Timed(Kernel().on(unit).op(opcode, inputs, {output}), config).duration(0);
}

}  // namespace

TEST_CASE("Ascend prices the cube and the moves that feed it") {
  CHECK(price_of("cube", "TMATMUL", {left, right}, acc) == 12 + 8 * 16 * 4);
  CHECK(price_of("cube", "TMATMUL", {{"Left", 0, 17, 64, 0, "int8"}, {"Right", 0, 64, 16, 0, "int8"}}, acc) ==
        12 + 2 * 1 * 2);
  CHECK(price_of("cube", "TMATMUL", {{"Left", 0, 16, 64, 0, "float32"}, {"Right", 0, 64, 16, 0, "float32"}},
                 acc) == 12 + 16);
  CHECK(price_of("cube", "TEXTRACT", {{"Mat", 0, 128, 256}}, left) == 46 + 16384 / 256);
  CHECK(price_of("cube", "TEXTRACT", {{"Mat", 0, 256, 256}}, right) == 46 + 32768 / 128);
  CHECK(price_of("cube", "TMOV", {acc}, {"Mat", 0, 128, 256}) == 18 + 131072 / 128);
}

TEST_CASE("Ascend prices vector work by its repeats") {
  const Operand wide{"Vec", 0, 16, 128, 0, "float32"}, narrow_rows{"Vec", 0, 16, 8, 128, "float32"};
  CHECK(price_of("vector0", "TADD", {vec(0), vec(1)}, vec(2)) == add_cycles);
  CHECK(price_of("vector0", "TEXP", {wide}, wide) == 31 + 32 * 2);
  CHECK(price_of("vector0", "TEXP", {vec(0)}, vec(0)) == 31 + 32 * 4);
  CHECK(price_of("vector0", "TEXP", {narrow_rows}, narrow_rows) == 31 + 16 * 2);
  CHECK(price_of("vector0", "TROWSUM", {wide}, {"Vec", 0x8000, 16, 1, 0, "float32"}) == 124 + 40);
  CHECK(price_of("vector0", "TROWEXPAND", {{"Vec", 0x8000, 16, 1}}, vec(0)) == 42 + 32 + 16 * 40);
  CHECK(price_of("vector0", "TADD", {vec(0), vec(1)}, vec(2), small_chip({"unit.vector_overlap_cycles=5"})) ==
        add_cycles - 5);
  const Config changed = small_chip({"vector.TEXP.cycles_per_repeat=0.5", "vector.TEXP.fixed_cycles=7"});
  CHECK(price_of("vector0", "TEXP", {vec(0)}, vec(0), changed) == 7 + 16);
}

TEST_CASE("Ascend counts the instructions whose price is a guess") {
  const Kernel kernel =
      Kernel().add(0, 1).op("TTRI", {}, {vec(2)}).op("TRANDOM", {}, {vec(3)}).op("TRANDOM", {}, {vec(4)});
  CHECK(Timed(kernel).caveat("guessed_prices").count == 2);
  CHECK_THAT(Timed(kernel).caveat("guessed_prices").text, has("TRANDOM on line 3"));
  CHECK(Timed(kernel, small_chip({"vector.TRANDOM.fixed_cycles=9"})).caveat("guessed_prices").count == 0);
}

TEST_CASE("a flag holds up only the second pipe, until the first one's work is complete") {
  const Timed run(Kernel().load(global(0), vec(0)).order("MTE2", "V").add(0, 1).store(vec(5), global(5)));
  CHECK(run.duration(0) == cold_load);
  // The set and the wait take a cycle each, and each sees what it waits for a cycle late.
  CHECK(run.start(3) == run.complete(0) + 4);
  CHECK(run.start(4) == run.start(0) + 4);
  CHECK(Timed(Kernel().add(0, 0).order("V", "MTE3").store(vec(0), global(0))).start(3) ==
        run.start(0) + add_cycles + 3);
}

TEST_CASE("the nth wait takes the nth set, even if it is written first") {
  const Timed run(
      Kernel().wait("V", "MTE3").wait("V", "MTE3").add(0, 0).set("V", "MTE3").add(1, 1).set("V", "MTE3"));
  CHECK(run.start(0) == run.complete(3) + 1);
  CHECK(run.start(1) == run.complete(5) + 1);
}

TEST_CASE("a barrier stops one pipe, or the whole unit") {
  const auto after = [](const char* pipe) {
    const Timed run(Kernel().load(global(0), vec(0)).barrier(pipe).load(global(1), vec(1)).add(2, 2));
    return std::pair(run.start(2) - run.start(0), run.start(3) - run.start(0));
  };
  CHECK(after("V") == std::pair<Time, Time>(256, 3));
  CHECK(after("MTE2") == std::pair<Time, Time>(cold_load + 2, 3));
  CHECK(after("ALL") == std::pair<Time, Time>(cold_load + 3, cold_load + 4));
}

TEST_CASE("a full queue before one pipe stops the unit") {
  Kernel kernel;
  kernel.order("S", "V").add(0, 0).add(1, 1).add(2, 2).add(3, 3).load(global(0), vec(5));
  CHECK(Timed(kernel).dispatch(6) == Timed(kernel).dispatch(0) + 6);
  const Timed stopped(kernel, small_chip({"unit.queue=2"}));
  CHECK(stopped.dispatch(6) == stopped.start(3) + 2);
}

TEST_CASE("with no flags, hazards order a unit's records") {
  const Timed run(Kernel()
                      .load(global(0), vec(0))
                      .add(0, 1)
                      .load(global(1), vec(0))
                      .store(vec(1), global(2))
                      .load(global(2), vec(3)));
  CHECK(run.start(1) == run.complete(0) + 1);  // a read after a write
  CHECK(run.start(2) == run.complete(1) + 1);  // a write after a read
  CHECK(run.start(3) == run.complete(1) + 1);
  CHECK(run.start(4) == std::max(run.complete(3) + 1, run.start(2) + 256));  // through global memory
  const Kernel unrelated = Kernel().load(global(0), vec(0)).add(1, 1).add(2, 2);
  const Timed narrow(unrelated, small_chip({"unit.window=2"}));
  CHECK(narrow.dispatch(2) == narrow.complete(0) + 1);
  CHECK(Timed(unrelated).dispatch(2) == narrow.dispatch(0) + 2);
}

TEST_CASE("a plain trace keeps its order through global memory, from cube to vector") {
  const Timed run(Kernel()
                      .on("")
                      .op("TMATMUL", {left, right}, {acc})
                      .store(acc, {"Global", 1U << 20, 128, 256})
                      .load({"Global", 1U << 20}, vec(0)));
  CHECK(run.start(2) == run.complete(1) + 1);
}

TEST_CASE("a wait for a signal stops the unit until every peer has sent it") {
  Kernel kernel;
  kernel.on("cube").await().op("TMATMUL", {left, right}, {acc}).signal("M");
  kernel.on("vector0").signal("V").await().on("vector1").add(0, 0).signal("V");
  const Timed run(kernel);
  CHECK(run.dispatch(0) == run.complete(5) + 2 + 500 + 1);
  CHECK(run.dispatch(4) == run.complete(1) + 2 + 500 + 1);
}

TEST_CASE("signals of the whole chip, and its barriers, wait for the other blocks") {
  Kernel signals, barriers;
  signals.signal("V", "chip").await("chip").on("vector0", 1).add(0, 0).signal("V", "chip").await("chip");
  const Timed met(signals);
  CHECK(met.dispatch(1) == met.complete(0, 1) + 2 + 500 + 1);
  const char* on_chip = R"(,"scope":"chip")";
  barriers.barrier("ALL", on_chip).on("vector0", 1).add(0, 0).barrier("ALL", on_chip);
  const Timed waited(barriers);
  CHECK(waited.dispatch(0) == waited.dispatch(1, 1));
  CHECK(waited.dispatch(0) > waited.complete(0, 1) + 500);
}

TEST_CASE("a queue between cores passes tiles through L2, and waits for room") {
  const Operand small{"Acc", 0, 16, 128, 0, "float32"};
  Kernel kernel;
  kernel.on("cube").op("TPUSH", {small}, {}, Kernel::fifo(0)).op("TPUSH", {small}, {}, Kernel::fifo(1));
  kernel.on("vector0").op("TPOP", {}, {vec(0)}, Kernel::fifo(0)).op("TFREE", {}, {}, Kernel::fifo(0));
  const Timed run(kernel);
  CHECK(run.duration(0) == 96 + 18);
  CHECK(run.dispatch(2) == run.complete(0) + 2 + 500 + 2);
  CHECK(run.duration(2) == 8192 / 128 + 193);
  CHECK(run.dispatch(1) == run.complete(3) + 2);
}

TEST_CASE("each block goes to the core that is free first, and one vector unit needs half a group") {
  Kernel halves, wholes;
  for (unsigned block = 0; block < 5; ++block) {
    for (unsigned work = block == 2 ? 1 : 0; work < 2; ++work) halves.on("vector0", block).add(0, 0);
    wholes.on("cube", block).op("TMATMUL", {left, right}, {acc});
  }
  const Timed run(halves);
  // A block's first record starts 6 cycles after `launch.block_cycles`.
  for (std::uint32_t block = 0; block < 4; ++block) CHECK(run.start(0, block) == 106);
  CHECK(run.start(0, 4) == run.complete(0, 2) + 1 + 106);
  CHECK(run.result.cores[4].core == "group1");
  CHECK(Timed(wholes).result.cycles == 3 * (106 + 524 + 1));
  CHECK(Timed(wholes, small_chip({"launch.included=true"})).result.cycles == 1000 + 3 * (106 + 524 + 1));
  CHECK(Timed(Kernel().add(0, 0), small_chip({"launch.included=true"})).result.microseconds() ==
        (106 + add_cycles + 1) / 1000.0);
}

TEST_CASE("double buffering gains, with flags and with hazards") {
  for (const bool flagged : {false, true}) {
    const Time single = Timed(streaming_add(1, 16, 1, flagged)).result.cycles;
    CHECK(Timed(streaming_add(1, 16, 2, flagged)).result.cycles < single * 3 / 4);
  }
}

}  // namespace gfsim::test::ascend
