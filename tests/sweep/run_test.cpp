#include "sweep/run.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "support/error.h"
#include "sweep/csv.h"
#include "sweep/journal.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/sweep/studies.h"
#include "topologies/davinci/run.h"
#include "traces/generate.h"

namespace gfsim::test {
namespace {

struct SmallSweep {
  explicit SmallSweep(const std::vector<std::string>& axes = {"rob.entries=2,9,40"}, std::uint64_t seed = 1,
                      const davinci::Config& base = {})
      : study(base, space_of(axes), {"=wild, \"odd\"", "dense"}),
        workload(study, {trace("random-wild", seed), trace("random-dense", 1)}, 2) {}

  std::string trace(const std::string& kernel, std::uint64_t seed) const {
    return scratch.write(kernel,
                         pto::generate_trace({.kernel = kernel, .records = 60, .blocks = 2, .seed = seed}));
  }

  // Returns how many rows had to be simulated.
  std::size_t resume(const std::string& journal) const {
    std::atomic<std::size_t> simulated = 0;
    const auto counting = [&](const FrozenGraph& graph) { return ++simulated, prebuilt(graph); };
    CHECK(run(workload, {.backend = counting, .journal = journal}) == run(workload));
    return simulated;
  }

  std::string shard_file(sweep::Shard shard) const {
    StringSink csv;
    write_shard(study, run(workload, {.shard = shard}), shard, workload.identity(), csv);
    return scratch.write(std::to_string(shard.number) + "of" + std::to_string(shard.count), csv.text);
  }

  Scratch scratch;
  sweep::Study study;
  sweep::Workload workload;
};

std::string csv_of(const sweep::Study& study, const sweep::Outcomes& outcomes) {
  StringSink csv;
  write_csv(study, outcomes, csv);
  return csv.text;
}

}  // namespace

TEST_CASE("every row equals the streamed run of its point, whatever the number of threads") {
  const SmallSweep small({"rob.entries=3,70", "model.semantics=standard,frozen", "rename.tile_tags=2,4096",
                          "frontend_width.width=1,3"},
                         1, davinci::Config().with("vec.count=2"));
  const sweep::Outcomes outcomes = run(small.workload, {.threads = 1});
  CHECK(run(small.workload, {.threads = 5}) == outcomes);
  CHECK(std::ranges::count_if(outcomes, &sweep::Outcome::ok) == 16);
  for (std::size_t row = 0; row < outcomes.size(); ++row) {
    const davinci::RunResult alone =
        davinci::run(small.study.config(small.study.point_of(row)),
                     *pto::open_trace(small.workload.paths()[small.study.trace_of(row)]));
    if (alone.deadlocked() != nullptr) {
      CHECK_THAT(outcomes[row].reason, has("raise rename.tile_tags"));
      continue;
    }
    CHECK(outcomes[row].cycles == alone.cycles);
    CHECK(std::abs(outcomes[row].utilization[1] - alone.utilization(pto::EngineKind::vec)) < 1e-6);
  }
}

TEST_CASE("an invalid point is a row with its reason, and a trace's name stays text") {
  const SmallSweep small({"rob.entries=0,4,99999"});
  const std::vector<std::string> lines = split(csv_of(small.study, run(small.workload)), '\n');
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
  CHECK_THROWS_WITH(run(SmallSweep().workload, {.backend = broken}), "no compiler");
}

TEST_CASE("a journal that was cut anywhere gives back its whole lines and nothing else") {
  const SmallSweep small({"rob.entries=2,9"});
  const std::string path = small.scratch.path("journal");
  CHECK(small.resume(path) == 4);
  const sweep::Outcomes all = run(small.workload);
  const std::string whole = read_file(path);
  for (std::size_t length = 0; length <= whole.size(); ++length) {
    small.scratch.write("journal", whole.substr(0, length));
    sweep::Outcomes kept(all.size());
    const sweep::Journal journal(path, small.workload.identity(), kept);
    const auto lines = std::ranges::count(whole.substr(0, length + 1), '\n');
    CHECK(std::ranges::count_if(kept, &sweep::Outcome::ok) == std::max<std::ptrdiff_t>(lines - 1, 0));
    for (std::size_t row = 0; row < all.size(); ++row) CHECK((kept[row].pending() || kept[row] == all[row]));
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
                               davinci::Config().with("tma_cost.load_overhead_cycles=1"))) == 6);
}

TEST_CASE("a journal is refused if it is in use or is someone's own file") {
  const Scratch scratch;
  sweep::Outcomes outcomes;
  const sweep::Journal running(scratch.path("journal"), "one", outcomes);
  CHECK_THROWS_WITH(sweep::Journal(scratch.path("journal"), "one", outcomes), has("still running"));
  CHECK_THROWS_WITH(sweep::Journal(scratch.write("notes", "\nmine\n"), "one", outcomes), has("in the way"));
  CHECK(scratch.read("notes") == "\nmine\n");
}

TEST_CASE("shards merge into the file of a plain sweep, however many there are") {
  const SmallSweep small({"rob.entries=0,7", "rename.tile_tags=2,4096"}, 1,
                         davinci::Config().with("tma.count=2"));
  for (const std::uint64_t count : {1, 3, 6}) {
    std::vector<std::string> files;
    for (std::uint64_t number = count; number > 0; --number)
      files.push_back(small.shard_file({number, count}));
    const sweep::Merged merged = sweep::merge(files);
    CHECK(csv_of(merged.study, merged.outcomes) == csv_of(small.study, run(small.workload)));
    CHECK(merged.study.base == small.study.base);
  }
}

TEST_CASE("a merge names a shard that is missing, repeated, foreign or cut") {
  const SmallSweep small, other({"rob.entries=2,9,40"}, 2);
  const std::string first = small.shard_file({1, 2}), second = small.shard_file({2, 2});
  CHECK_THROWS_WITH(sweep::merge({first}), has("1 shard missing: 2/2"));
  CHECK_THROWS_WITH(sweep::merge({first, second, first}), has("are both shard 1/2"));
  CHECK_THROWS_WITH(sweep::merge({first, other.shard_file({2, 2})}), has("different sweeps"));
  CHECK_THROWS_WITH(sweep::merge({first, small.shard_file({2, 3})}), has("numbers of shards differ"));
  CHECK_THROWS_WITH(sweep::merge({small.scratch.write("plain", "trace,reason\n")}), has("is not a shard"));
  const std::string whole = read_file(second);
  for (std::size_t length = 0; length + 1 < whole.size(); ++length) {
    CHECK_THROWS_AS(sweep::merge({first, small.scratch.write("cut", whole.substr(0, length))}), Error);
  }
}

}  // namespace gfsim::test
