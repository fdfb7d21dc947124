// What a one-node Slurm cannot show, against the scripts in mock_slurm/. tests/sweep/check-slurm has the
// rest.
#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

struct MockCluster {
  Outcome submit(const std::string& settings, const std::string& options) const {
    return scratch.shell("MOCK=$PWD PATH='" + (source_dir() / "tests/cli/mock_slurm").string() + "':$PATH " +
                         settings + " " + command + " --slurm --shards 5 --csv-out slurm.csv " + options);
  }
  bool matches_plain_sweep() const {
    return scratch.shell(command + " --csv-out - | cmp - slurm.csv").status == 0;
  }
  std::vector<std::string> submitted() const { return split(scratch.read("submitted"), '\n'); }

  Scratch scratch;
  std::string command =
      "gfsim sweep --trace softmax.pto --set vec.count=2 --vary rob.entries=1..9 --sample 7 --seed 3";
};

}  // namespace

TEST_CASE("jobs on another Slurm cluster are waited for there, also by a later run") {
  const MockCluster cluster;
  const Outcome stuck =
      cluster.submit("MOCK_STUCK=1 MOCK_REASON=PartitionTimeLimit", "--sbatch=-M --sbatch=near,far");
  CHECK(stuck.status == 2);
  CHECK_THAT(stuck.err,
             has("Slurm job 1 cannot start: PartitionTimeLimit") && has("scancel --clusters=far 1"));
  CHECK(cluster.submit("", "").status == 0);
  CHECK(cluster.submitted().size() == 1);
  CHECK(cluster.matches_plain_sweep());
}

TEST_CASE("a sweep outlasts a timeout of squeue, and says why its job is pending") {
  const MockCluster cluster;
  cluster.scratch.write("timeout", "");
  const Outcome outcome =
      cluster.submit("MOCK_REASON='ReqNodeNotAvail, Reserved for maintenance'", "--sbatch=--clusters=far");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err,
             has("Socket timed out") && has("is pending: ReqNodeNotAvail, Reserved for maintenance"));
  CHECK(cluster.matches_plain_sweep());
}

TEST_CASE("shards beyond Slurm's MaxArraySize go in further arrays, each with the throttle") {
  const MockCluster cluster;
  CHECK(cluster.submit("MOCK_MAX_ARRAY_SIZE=4", "--sbatch=--array=%2").status == 0);
  REQUIRE(cluster.submitted().size() == 2);
  CHECK_THAT(cluster.submitted()[0], has("--array=1-3%2"));
  CHECK_THAT(cluster.submitted()[1], has("--array=1-2%2"));
  CHECK(cluster.matches_plain_sweep());
  CHECK_THAT(cluster.submit("MOCK_MAX_ARRAY_SIZE=4 MOCK_NO_SCONTROL=1", "").err,
             has("give fewer with --shards"));
  CHECK_THAT(cluster.submit("", "--sbatch=--array=1-4").err, has("give their number with --shards"));
}

TEST_CASE("Slurm's shards get the graph and its settings") {
  const MockCluster cluster{
      .command =
          "gfsim sweep --graph core.json --trace softmax.pto --set tma_cost.load_overhead_cycles=3 "
          "--vary rob.entries=2,3"};
  REQUIRE(cluster.scratch.shell("gfsim graph -o core.json").status == 0);
  CHECK(cluster.submit("", "").status == 0);
  CHECK(cluster.matches_plain_sweep());
}

}  // namespace gfsim::test
