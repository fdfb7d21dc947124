// The answers that a user gets with no settings of their own.
#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

nlohmann::json summary_of_run(const Scratch& scratch, const std::string& options) {
  const Outcome run = scratch.shell("gfsim run --summary-out - " + options);
  INFO(run.err);
  REQUIRE(run.status == 0);
  return nlohmann::json::parse(run.out);
}

// Every command that gives a result for kernel.pto.
const std::vector<std::string> result_commands{
    "gfsim run --trace kernel.pto", "gfsim explain --trace kernel.pto",
    "gfsim diff --trace kernel.pto --set-after rob.entries=32", "gfsim compare --trace kernel.pto",
    "gfsim sweep --trace kernel.pto --vary rob.entries=32,64"};

// What the command says beside its result, in the terminal and on its page if it has one.
std::vector<std::string> remarks_of(const Scratch& scratch, const std::string& command) {
  const bool has_page = !command.starts_with("gfsim compare");
  const Outcome outcome = scratch.shell(command + (has_page ? " --report-out page.html" : ""));
  REQUIRE(outcome.status == 0);
  if (!has_page) return {outcome.out + outcome.err};
  return {outcome.out + outcome.err, scratch.read("page.html")};
}

}  // namespace

TEST_CASE("the softmax takes 1,211 cycles by default, and 453 as in the reference") {
  const auto [options, cycles] = GENERATE(table<std::string, int>({
      {"", 1212},
      {"--config davinci1.toml", 1212},
      {"--config davinci4.toml", 1211},
      {"--config reference.toml", 453},
      {"--config davinci4.toml --set model.semantics=frozen", 452},
      {"--config davinci4.toml --set model.price_policy=davincioo-v1", 452},
      {"--set model.price_policy=sized-v2 --set model.semantics=frozen", 1212},
  }));
  CAPTURE(options);
  CHECK(summary_of_run(Scratch(), "--trace softmax.pto " + options)["simulated_cycles"] == cycles);
}

TEST_CASE("each trace that release 0.1.0 got wrong takes its right cycles") {
  REQUIRE_SHARED_DATA();
  const Scratch scratch;
  const auto rows = split(read_file(shared_data() / "faults/faults.csv"), '\n');
  REQUIRE(rows.size() > 12);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const auto cells = split(rows[row], ',');
    const auto from_end = [&](std::size_t back) { return std::stoi(cells[cells.size() - back]); };
    CAPTURE(cells[0]);
    const std::string options =
        "--config davinci4.toml --trace " + (shared_data() / "faults" / cells[0]).string();
    const auto summary = summary_of_run(scratch, options);
    CHECK(summary["simulated_cycles"] == from_end(3));
    CHECK(summary["unexplained_reads"] == from_end(1));
    CHECK(summary_of_run(scratch, options + " --set model.price_policy=davincioo-v1")["simulated_cycles"] ==
          from_end(2));
  }
}

TEST_CASE("every command and page tells of unexplained reads") {
  const Scratch scratch;
  scratch.shell("gfsim trace gen softmax | sed 's/TROWMAX/TFREE/' > kernel.pto");
  CHECK(summary_of_run(scratch, "--trace kernel.pto")["unexplained_reads"] == 1);
  CHECK(summary_of_run(scratch, "--trace kernel.pto --config reference.toml")["unexplained_reads"] == 1);
  for (const std::string& command : result_commands) {
    CAPTURE(command);
    for (const std::string& remarks : remarks_of(scratch, command))
      CHECK_THAT(remarks, has("1 unexplained read") && has("line 7") && has("the writer is missing"));
  }
}

TEST_CASE("every command and page tells of flat prices") {
  const Scratch scratch;
  scratch.shell("gfsim trace gen softmax > kernel.pto");
  for (const std::string& command : result_commands) {
    CAPTURE(command);
    for (const std::string& remarks : remarks_of(scratch, command + " --config reference.toml"))
      CHECK_THAT(remarks, has("3 instructions have a flat price") && has("line 7") && has("davincioo-v1"));
    CHECK_THAT(scratch.shell(command + " 2>&1").out, !has("flat price"));
  }
}

TEST_CASE("ids that start again are mentioned once, and can be taken as cores") {
  const Scratch scratch;
  scratch.shell("gfsim trace gen softmax > one.pto; cat one.pto one.pto one.pto > kernel.pto");
  const Outcome in_series = scratch.shell("gfsim run --trace kernel.pto");
  CHECK(split(in_series.err, '\n').size() == 1);
  CHECK_THAT(in_series.err,
             has("first on line 16") && has("vector cores") && has("cat") && has("--split-cores"));
  const auto summary = summary_of_run(scratch, "--trace kernel.pto --split-cores");
  CHECK(summary["cores"].size() == 3);
  CHECK(summary["simulated_cycles"] == 1212);
  for (const std::string& command : result_commands) {
    const Outcome outcome = scratch.shell(command + " --split-cores");
    CAPTURE(command);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, !has("sequence_id"));
  }
}

TEST_CASE("sized-v1 in a stored config or summary opens as sized-v2, with a note") {
  const Scratch scratch;
  scratch.write("old.toml", "[model]\nprice_policy = \"sized-v1\"\n");
  const Outcome run = scratch.shell("gfsim run --config old.toml --trace softmax.pto --summary-out new.json");
  CHECK_THAT(run.out, has("simulated_cycles: 1212"));
  CHECK_THAT(run.err, has("sized-v1") && has("sized-v2"));
  const Outcome diff = scratch.shell(
      "sed s/sized-v2/sized-v1/ new.json > old.json; gfsim diff --summary old.json --trace softmax.pto");
  CHECK(diff.status == 0);
  CHECK_THAT(diff.err, has("sized-v1") && has("sized-v2"));
}

TEST_CASE("the reference's configs load, and a second reading of one is named") {
  const Scratch scratch;
  const auto resolved = [&](const std::string& toml) {
    return scratch.shell("gfsim config --config " + scratch.write("c.toml", toml));
  };
  CHECK_THAT(resolved("[cube_cost]\noverlap_mode = 1").out, has("overlap_mode = true"));
  CHECK_THAT(resolved("[cube_cost]\noverlap_mode = 0").out, has("overlap_mode = false"));
  const Outcome width_last = resolved("[frontend_width]\nfetch_width = 2\nwidth = 7");
  CHECK_THAT(width_last.out, has("\nfetch_width = 2"));
  CHECK_THAT(width_last.err, has("fetch_width") && has(" 2") && has("reference") && has(" 7"));
  CHECK(resolved("[frontend_width]\nwidth = 7\nfetch_width = 2").err.empty());
  CHECK(resolved("[frontend_width]\nfetch_width = 2\nwidth = 2").err.empty());
  // A printed config still lets the semantics choose the prices.
  scratch.shell("gfsim config > all.toml");
  CHECK(summary_of_run(
            scratch,
            "--config all.toml --set model.semantics=frozen --trace softmax.pto")["simulated_cycles"] == 453);
}

TEST_CASE("explain tries each policy and limit that could help") {
  const Scratch scratch;
  const Outcome outcome = scratch.shell(
      "gfsim trace gen gemm -o gemm.jsonl; gfsim explain --trace gemm.jsonl --set vec.count=2 "
      "--set issue_queue.policy=in_order --set rob.retire_width=1 --set rename.tile_bytes=2000000 "
      "--set engine.load.count=1 --set opcode.TLOAD.engine=load --set opcode.TLOAD.cycles=40 "
      "--set opcode.TLOAD.bytes_per_cycle=64 --set opcode.TLOAD.latency=300");
  for (const char* change :
       {"dispatch.policy=least_loaded", "issue_queue.policy=out_of_order", "completion.buses=2",
        "rob.retire_width=2", "rename.tile_bytes=4000000", "engine.load.count=2", "opcode.TLOAD.cycles=20",
        "opcode.TLOAD.bytes_per_cycle=128", "opcode.TLOAD.latency=150", "cube_cost.overlap_mode=true"})
    CHECK_THAT(outcome.out, has(std::string("--set ") + change));
  CHECK_THAT(outcome.out, has("latency of a pipelined instruction"));
}

}  // namespace gfsim::test
