#include "sweep/run.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "backends/run/run.h"
#include "support/error.h"
#include "sweep/batch/journal.h"
#include "sweep/batch/shard.h"
#include "sweep/output/csv.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/sweep/studies.h"
#include "traces/generate.h"

namespace gfsim::test {
namespace {

const std::vector<ModelPtr> known_models{davinci::model()};

struct SmallSweep {
  explicit SmallSweep(const std::vector<std::string>& axes = {"rob.entries=2,9,40"}, std::uint64_t seed = 1,
                      const Config& base = default_core())
      : paths{trace("random-wild", seed), trace("random-dense", 1)},
        simulator({base, space_of(axes), {"=wild, \"odd\"", "dense"}},
                  {sweep::Input::of_trace("", paths[0]), sweep::Input::of_trace("", paths[1])}, 2) {}

  sweep::Results run(const sweep::RunOptions& options = {}) const {
    return sweep::run(simulator, {}, options);
  }

  std::string trace(const std::string& kernel, std::uint64_t seed) const {
    return scratch.write(kernel,
                         pto::generate_trace({.kernel = kernel, .records = 60, .blocks = 2, .seed = seed}));
  }

  // Returns how many rows had to be simulated.
  std::size_t resume(const std::string& journal) const {
    std::atomic<std::size_t> simulated = 0;
    const auto counting = [&](const FrozenGraph& graph) { return ++simulated, prebuilt(graph); };
    CHECK(run({.backend = counting, .journal = journal}).outcomes == run().outcomes);
    return simulated;
  }

  std::string shard_file(sweep::Shard shard) const {
    StringSink csv;
    write_shard(run({.shard = shard}), shard, simulator.identity(), csv);
    return scratch.write(std::to_string(shard.number) + "of" + std::to_string(shard.count), csv.text);
  }

  Scratch scratch;
  std::vector<std::string> paths;
  sweep::Simulator simulator;
};

sweep::Results merged_from(const std::vector<std::string>& files) {
  return sweep::merge(files, known_models);
}

std::string csv_of(const sweep::Results& results) {
  StringSink csv;
  write_csv(results, csv);
  return csv.text;
}

}  // namespace

TEST_CASE("every row equals the streamed run of its point, whatever the number of threads") {
  const SmallSweep small({"rob.entries=3,70", "model.semantics=standard,frozen", "rename.tile_tags=2,4096",
                          "frontend_width.width=1,3"},
                         1, default_core().with("vec.count=2"));
  const sweep::Outcomes outcomes = small.run({.threads = 1}).outcomes;
  const sweep::Study& study = small.simulator.study();
  CHECK(small.run({.threads = 5}).outcomes == outcomes);
  CHECK(std::ranges::count_if(outcomes, &sweep::Outcome::ok) == 16);
  for (std::size_t row = 0; row < outcomes.size(); ++row) {
    const RunResult alone = run(study.config(study.space[study.point_of(row)]),
                                *pto::open_trace(small.paths[study.trace_of(row)]));
    if (alone.deadlocked()) {
      CHECK_THAT(outcomes[row].reason, has("raise rename.tile_tags"));
      continue;
    }
    CHECK(outcomes[row].cycles == alone.cycles);
    CHECK(std::abs(outcomes[row].utilization[1] - alone.utilization("vec")) < 1e-6);
  }
}

TEST_CASE("an invalid point is a row with its reason, and a trace's name stays text") {
  const SmallSweep small({"rob.entries=0,4,99999"});
  const std::vector<std::string> lines = split(csv_of(small.run()), '\n');
  CHECK(lines.at(0) ==
        "trace,rob.entries,simulated_cycles,status,scalar_utilization,vec_utilization,"
        "cube_utilization,tma_utilization,reason");
  CHECK(lines.at(1) ==
        R"("./=wild, ""odd""",0,,invalid,,,,,"rob.entries must be a whole number from 1 to 16384, not 0")");
  CHECK_THAT(lines.at(5), has(",ok,"));
  CHECK_THAT(lines.at(6), has("dense,99999,,invalid"));
}

TEST_CASE("a back end that fails ends the sweep, and makes no point invalid") {
  const auto broken = [](const FrozenGraph&) -> Backend { throw Error("no compiler"); };
  CHECK_THROWS_WITH(SmallSweep().run({.backend = broken}), "no compiler");
}

TEST_CASE("a journal that was cut anywhere gives back its whole lines and nothing else") {
  const SmallSweep small({"rob.entries=2,9"});
  const std::string path = small.scratch.path("journal");
  CHECK(small.resume(path) == 4);
  const auto all = sweep::Journal(path, small.simulator.identity()).outcomes();
  const std::string whole = read_file(path);
  for (std::size_t length = 0; length <= whole.size(); ++length) {
    small.scratch.write("journal", whole.substr(0, length));
    const sweep::Journal journal(path, small.simulator.identity());
    const std::vector<std::string> lines =
        split(whole.substr(0, whole.substr(0, length + 1).rfind('\n') + 1), '\n');
    CHECK(std::ssize(journal.outcomes()) == std::ranges::count_if(lines, [](const std::string& line) {
            return line.find("\tok\t") != line.npos;
          }));
    for (const auto& [key, outcome] : journal.outcomes()) CHECK(outcome == all.at(key));
  }
  small.scratch.write("journal", whole.substr(0, whole.size() - 9));
  CHECK(small.resume(path) == 1);
  CHECK(small.resume(path) == 0);
}

TEST_CASE("a journal serves the same traces in another place, and no other model, points or traces") {
  const Scratch scratch;
  const auto after_first = [&](const SmallSweep& next) {
    SmallSweep().resume(scratch.path("journal"));
    return next.resume(scratch.path("journal"));
  };
  CHECK(after_first(SmallSweep()) == 0);
  CHECK(after_first(SmallSweep({"rob.entries=2,9,40"}, 2)) == 6);
  CHECK(after_first(SmallSweep({"rob.entries=3,9,40"})) == 6);
  CHECK(after_first(SmallSweep({"rob.entries=2,9,40"}, 1,
                               default_core().with("tma_cost.load_overhead_cycles=1"))) == 6);
}

TEST_CASE("like sweeps share a journal, but not with another sweep, and someone's own file is kept") {
  const Scratch scratch;
  const sweep::Journal running(scratch.path("journal"), "one");
  running.record(7, {.status = sweep::Outcome::Status::ok, .cycles = 9});
  CHECK(sweep::Journal(scratch.path("journal"), "one").outcomes().at(7).cycles == 9);
  CHECK_THROWS_WITH(sweep::Journal(scratch.path("journal"), "two"), has("still running"));
  CHECK_THROWS_WITH(sweep::Journal(scratch.write("notes", "\nmine\n"), "one"), has("in the way"));
  CHECK(scratch.read("notes") == "\nmine\n");
}

TEST_CASE("shards merge into the file of a plain sweep, however many there are") {
  const SmallSweep small({"rob.entries=0,7", "rename.tile_tags=2,4096"}, 1,
                         default_core().with("tma.count=2"));
  for (const std::uint64_t count : {1, 3, 6}) {
    std::vector<std::string> files;
    for (std::uint64_t number = count; number > 0; --number)
      files.push_back(small.shard_file({number, count}));
    const sweep::Results merged = merged_from(files);
    CHECK(csv_of(merged) == csv_of(small.run()));
    CHECK(merged.study.base == small.simulator.study().base);
  }
}

TEST_CASE("a merge names a shard that is missing, repeated, foreign or cut") {
  const SmallSweep small, other({"rob.entries=2,9,40"}, 2);
  const std::string first = small.shard_file({1, 2}), second = small.shard_file({2, 2});
  CHECK_THROWS_WITH(merged_from({first}), has("1 shard missing: 2/2"));
  CHECK_THROWS_WITH(merged_from({first, second, first}), has("are both shard 1/2"));
  CHECK_THROWS_WITH(merged_from({first, other.shard_file({2, 2})}), has("different sweeps"));
  CHECK_THROWS_WITH(merged_from({first, small.shard_file({2, 3})}), has("numbers of shards differ"));
  CHECK_THROWS_WITH(merged_from({small.scratch.write("plain", "trace,reason\n")}), has("is not a shard"));
  const std::string whole = read_file(second);
  for (std::size_t length = 0; length + 1 < whole.size(); ++length) {
    CHECK_THROWS_AS(merged_from({first, small.scratch.write("cut", whole.substr(0, length))}), Error);
  }
}

}  // namespace gfsim::test
