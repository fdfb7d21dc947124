// The shipped programs, and the public ones against the records of a separate interpreter.
#include "support/io/csv_reader.h"
#include "tests/harness/catch.h"
#include "tests/traces/assembly/program_text.h"
#include "traces/stats.h"

using namespace gfsim;

namespace {

// The sets of each flag less its waits, which must be 0 or 1 all along in program order, and 0 at the end.
bool flags_alternate(const pto::Trace& trace) {
  std::map<std::tuple<std::uint32_t, pto::Unit, pto::Pipe, pto::Pipe, std::uint32_t>, int> levels;
  for (const auto& [block, records] : trace.blocks) {
    for (const pto::Record& record : records) {
      const pto::Operation& operation = *record.operation;
      if (!operation.sync.is_flag()) continue;
      int& level =
          levels[{block, operation.unit, operation.sync.first, operation.sync.second, operation.sync.id}];
      level += operation.opcode == pto::Opcode::RECORD_EVENT ? 1 : -1;
      if (level != 0 && level != 1) return false;
    }
  }
  return !levels.empty() && std::ranges::all_of(levels, [](const auto& flag) { return flag.second == 0; });
}

}  // namespace

TEST_CASE("the shipped programs do all their work, within their memories") {
  const auto [name, n, stored_bytes, multiply_accumulates] =
      GENERATE(table<std::string, int, int, int>({{"gemm.pto", 512, 512 * 512 * 4, 512 * 512 * 512},
                                                  {"gemm.pto", 333, 333 * 333 * 4, 333 * 333 * 333},
                                                  {"attention.pto", 512, 512 * 128 * 4, 2 * 512 * 512 * 128},
                                                  {"layernorm.pto", 101, 101 * 1024 * 4, 0}}));
  const std::string launch = "arg.n=" + std::to_string(n) + " blocks=" + std::to_string(GENERATE(1, 3, 24));
  INFO(name << " " << launch);
  const auto open = [&, program = test::shipped_program(name)] { return test::opened(program, launch); };
  const auto stats = nlohmann::json::parse(pto::stats_json(pto::trace_stats(*open())));
  CHECK(stats["stored_bytes"] == stored_bytes);
  CHECK(stats["multiply_accumulates"] == multiply_accumulates);
  const pto::Trace trace = pto::load_trace(*open());
  CHECK(trace.notes.empty());
  CHECK(flags_alternate(trace));
}

TEST_CASE("the 200 public programs give their expected records", "[slow]") {
  REQUIRE_SHARED_DATA();
  const std::filesystem::path folder = test::shared_data() / "assembly";
  CsvReader index{InputFile(folder / "index.csv")};
  std::vector<std::string> row;
  index.next(row);
  std::size_t programs = 0;
  for (; index.next(row); ++programs) {
    INFO(row[0] << " " << row[2]);
    std::string keys = row[2];
    for (const std::string option : {"arg", "data", "blocks", "fill", "arch", "func"}) {
      if (keys.find("--" + option + " ") != keys.npos)
        keys = test::swapped(keys, "--" + option + " ",
                             option + (option == "arg" || option == "data" ? "." : "="));
    }
    const auto made =
        test::split(test::lines_of(*pto::open_trace(folder / row[0], test::launch_of(keys))), '\n');
    // Reading and writing the expected records only puts their keys in our order.
    const std::string expected_path = (folder / "expected" / row[0]).replace_extension(".jsonl.zst");
    const auto expected = test::split(test::lines_of(*pto::open_trace(expected_path)), '\n');
    REQUIRE(made.size() == std::stoul(row[4]));
    const auto [ours, theirs] = std::ranges::mismatch(made, expected);
    if (ours != made.end()) CHECK(*ours == expected.at(static_cast<std::size_t>(theirs - expected.begin())));
  }
  CHECK(programs == 200);
}
