#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {

TEST_CASE("compare --rtl runs the softmax in lockstep, and the second time from the cache", "[slow]") {
  const Scratch folder;
  const std::string command = "gfsim compare --rtl --config davinci4.toml --trace softmax.pto";
  const Outcome first = folder.shell(command);
  CHECK(first.status == 0);
  CHECK_THAT(first.out,
             has("no divergence") && has("simulated_cycles: 1211") && has("match: rtl agrees with model"));
  CHECK_THAT(folder.shell(command + " --json").out, has(R"("cache": "hit")") && has(R"("match": true)"));
}

TEST_CASE("compare --rtl takes a saved graph, and reports a deadlock that both sides share", "[slow]") {
  const Scratch folder;
  folder.write("tokens.jsonl", "{\"engine\": 1, \"writes\": [1]}\n{\"engine\": 3, \"reads\": [1]}\n");
  folder.write("stuck.jsonl", "{\"after\": [0, 1]}\n{\"writes\": [5000]}\n");
  REQUIRE(folder.shell("gfsim graph --config davinci4.toml > g.json").status == 0);
  const Outcome fine = folder.shell("gfsim compare --rtl --graph g.json --tokens tokens.jsonl");
  CHECK(fine.status == 0);
  CHECK_THAT(fine.out, has("no divergence"));
  const Outcome refused = folder.shell("gfsim compare --rtl --graph g.json --tokens stuck.jsonl");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, has("execute.rename, at tick 0"));
}

TEST_CASE("without Verilator the message says how to install it, and emit still works") {
  const Scratch folder;
  const std::string bare =
      "GFSIM_CACHE_DIR=$PWD/cache PATH=/nowhere '" + (build_dir() / "gfsim").string() + "' ";
  for (const char* command : {"compare --rtl", "run --backend rtl"}) {
    const Outcome outcome = folder.shell(bare + command + " --trace softmax.pto");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("apt install verilator"));
  }
  CHECK(folder.shell(bare + "emit verilog -o rtl").status == 0);
}

TEST_CASE("emit writes the same folder for a config and for its graph, and keeps edited modules") {
  const Scratch folder;
  CHECK(folder
            .shell("gfsim emit verilog --config davinci4.toml -o a && gfsim graph --config davinci4.toml > "
                   "g.json && "
                   "gfsim emit verilog --graph g.json -o b/c && diff -r a b/c")
            .status == 0);
  CHECK_THAT(folder.read("a/gfsim_top.txt"), has(".tma_cost_bandwidth_bytes_per_cycle_i(64'd512)"));

  folder.write("a/gfsim_fork.sv", "// mine\n" + folder.read("a/gfsim_fork.sv"));
  const Outcome refused = folder.shell("gfsim emit verilog -o a");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, has("gfsim_fork.sv differs"));
  CHECK(folder.shell("gfsim emit verilog -o a --rtl-dir a && grep -q mine a/gfsim_fork.sv").status == 0);
  CHECK(folder.shell("gfsim emit verilog -o a --force && ! grep -q mine a/gfsim_fork.sv").status == 0);
}

TEST_CASE("a module that does not compile is reported with its file and line") {
  const Scratch folder;
  folder.write("mine/gfsim_sink.sv", "module gfsim_sink;\n  assign = ;\nendmodule\n");
  const Outcome outcome = folder.shell("gfsim compare --rtl --rtl-dir mine --trace softmax.pto");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("gfsim_sink.sv:2"));
}

TEST_CASE("options of the RTL are refused where they would do nothing") {
  const Scratch folder;
  const auto refusal = [&](const std::string& command) {
    const Outcome outcome = folder.shell("gfsim " + command + " --trace softmax.pto");
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  CHECK_THAT(refusal("compare --rtl-dir ."), has("--rtl-dir goes with --rtl"));
  CHECK_THAT(refusal("run --waves-out w.vcd"), has("--waves-out goes with --backend rtl"));
  CHECK_THAT(refusal("compare --rtl --expected t.csv"), has("use --backend rtl"));
  CHECK_THAT(refusal("run --backend rtl --waves-out w.fst"), has("VCD"));
}

}  // namespace gfsim::test
