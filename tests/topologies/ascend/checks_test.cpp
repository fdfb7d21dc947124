// What is wrong with a kernel whatever its timing.
#include "tests/harness/files.h"
#include "tests/topologies/ascend/kernels.h"
#include "traces/feed/chip/program.h"

namespace gfsim::test::ascend {
namespace {

Word races_in(const Kernel& kernel) { return Timed(kernel).caveat("races").count; }

std::string deadlock_of(const Kernel& kernel, const Config& config = small_chip()) {
  const std::optional<Deadlock> deadlock = Timed(kernel, config).result.deadlock;
  return deadlock ? deadlock->text() : "none";
}

bool is_sound(const std::string& text, const pto::Launch& launch) {
  const auto program = pto::chip::Program::read(*pto::open_trace_text(text, "program", launch));
  return program.races.empty() && std::ranges::none_of(program.blocks, [](const auto& block) {
           return block.endless_wait.has_value();
         });
}

}  // namespace

TEST_CASE("a tile that ends past its memory is an error, unless it is behind a host pointer") {
  CHECK_NOTHROW(Timed(Kernel().add(0, 23)));
  CHECK_THROWS_WITH(
      Timed(Kernel().add(0, 0).add(0, 24)),
      has("kernel:2: a tile of this TADD does not fit its memory: it ends at byte 204800 of Vec"));
  CHECK_NOTHROW(Timed(Kernel().add(0, 24), small_chip({"memory.ub_kib=256"})));
  CHECK_NOTHROW(Timed(Kernel().add(Word{1} << 30, Word{1} << 30)));
  CHECK_THROWS_WITH(Timed(Kernel().on("cube").load(global(0), {"Mat", 508 * Word{1024}})), has("of Mat"));
  CHECK_THROWS_WITH(Timed(Kernel().on("cube").add(0, 0)), has("the pipe V, which cube does not have"));
}

TEST_CASE("a conflict that no flag orders is a race, even if the timing happens to be right") {
  Kernel kernel;
  kernel.order("S", "V").add(0, 0);
  for (Word slot = 1; slot < 5; ++slot) kernel.load(global(slot), vec(slot));
  const Timed run(kernel.load(global(0), vec(0)));
  REQUIRE(run.start(7) > run.complete(2));
  CHECK(run.caveat("races").count == 1);
  CHECK_THAT(run.caveat("races").text, has("the TADD on line 3 (V) and the TLOAD on line 8 (MTE2)"));
}

TEST_CASE("flags, barriers and signals order buffers, also by way of other pipes and cores") {
  const auto loaded = [] { return Kernel().order("S", "V").load(global(0), vec(0)); };
  CHECK(races_in(loaded().store(vec(0), global(1))) == 1);
  CHECK(races_in(loaded().barrier("MTE2").store(vec(0), global(1))) == 1);
  CHECK(races_in(loaded().order("MTE3", "MTE2").store(vec(0), global(1))) == 1);
  CHECK(races_in(loaded().store(vec(1), global(1))) == 0);
  CHECK(races_in(loaded().barrier("ALL").store(vec(0), global(1))) == 0);
  CHECK(races_in(loaded().order("MTE2", "S").store(vec(0), global(1))) == 0);
  CHECK(races_in(loaded().order("MTE2", "V").order("V", "MTE3").store(vec(0), global(1))) == 0);
  CHECK(races_in(loaded().wait("MTE2", "MTE3").store(vec(0), global(1)).set("MTE2", "MTE3")) == 0);
  CHECK(races_in(loaded().signal("MTE2").await().store(vec(0), global(1)).on("cube").await().signal("FIX")) ==
        0);
  CHECK(races_in(loaded().signal("MTE2").await().store(vec(0), global(1)).on("cube").signal("FIX").await()) ==
        1);
  CHECK(races_in(Kernel().load(global(0), vec(0)).store(vec(0), global(1))) == 0);
}

TEST_CASE("two readers do not race, nor do the column halves of one tile") {
  CHECK(races_in(Kernel().order("S", "V").add(0, 1).store(vec(0), global(0))) == 0);
  const auto half = [](Word address) { return Operand{"Vec", address, 16, 128, 256}; };
  CHECK(races_in(Kernel().order("S", "V").load(global(0), half(0)).store(half(256), global(1))) == 0);
  CHECK(races_in(Kernel().order("S", "V").load(global(0), half(0)).store(half(128), global(1))) == 1);
}

TEST_CASE("a wait that nothing sets is a deadlock that names its line") {
  CHECK_THAT(deadlock_of(Kernel().add(0, 0).wait("MTE3", "MTE2").order("MTE2", "V").order("V", "MTE3")),
             has("the WAIT_EVENT on line 2 waits for flag 0 from MTE3 to MTE2"));
  CHECK_THAT(deadlock_of(Kernel().on("cube").await().signal("FIX").on("vector0").await().await()),
             has("line 1 waits for signal 1"));
  CHECK_THAT(deadlock_of(Kernel().await()), has("line 1 waits for signal 1"));
  CHECK_THAT(deadlock_of(Kernel().op("TPOP", {}, {vec(0)}, Kernel::fifo(0))),
             has("TPOP on line 1 waits for a tile in queue 0"));
  // The set is there, but behind more records than the pipe's queue holds.
  const Kernel late = Kernel().wait("MTE2", "V").add(0, 0).add(0, 0).set("MTE2", "V");
  CHECK(deadlock_of(late) == "none");
  CHECK_THAT(deadlock_of(late, small_chip({"unit.queue=2"})), has("line 1 waits for flag 0"));
}

TEST_CASE("the shipped chips differ only in clock and groups, and have at most 15 fitted numbers") {
  const ModelPtr& model = gfsim::ascend::model();
  for (const char* chip : {"a3", "910b2", "910b3"}) {
    const std::string path = source_dir() / fmt::format("configs/ascend-{}.toml", chip);
    const Config shipped = Config::load(path, {&model, 1});
    for (const Setting& usual : Config(model).settings()) {
      CAPTURE(chip, usual.key);
      if (usual.key != "clock.mhz" && usual.key != "chip.groups")
        CHECK(shipped.text(usual.key) == usual.text);
    }
    const auto is_fitted = [](const std::string& line) { return line.find("Fitted") != std::string::npos; };
    CHECK(std::ranges::count_if(split(read_file(path), '\n'), is_fitted) <= 15);
  }
}

TEST_CASE("deleting a flag from the shipped GEMM gives a race or a deadlock") {
  const std::vector<std::string> lines = split(read_file(source_dir() / "traces/gemm.pto"), '\n');
  const pto::Launch launch{.args = {{"n", "768"}}};
  const auto without = [&](std::size_t deleted) {
    std::string text;
    for (std::size_t i = 0; i < lines.size(); ++i) text += (i == deleted ? "" : lines[i]) + "\n";
    return text;
  };
  REQUIRE(is_sound(without(lines.size()), launch));
  // The waits after the last loop only leave the flags clear for the next kernel.
  std::size_t last_store = 0, deleted = 0;
  for (std::size_t i = 0; i < lines.size(); ++i)
    last_store = lines[i].find("pto.tstore") != std::string::npos ? i : last_store;
  for (std::size_t i = 0; i <= last_store + 1; ++i) {
    if (lines[i].find("_flag") == std::string::npos) continue;
    CAPTURE(i + 1, lines[i]);
    CHECK(!is_sound(without(i), launch));
    ++deleted;
  }
  CHECK(deleted >= 12);
}

}  // namespace gfsim::test::ascend
