// Faults are planted in emitted modules as an engineer would edit them. Each is switched on by its number in
// the file `fault`, so that one build serves for all.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

struct PlantedFault {
  std::string name, module, right, wrong;  // `wrong` is on where it says ON
};

const std::vector<PlantedFault> planted_faults{
    {"youngest first", "issue_window", "      if (place < count + entering && issuing < RATE",
     "      if (ON && place + 1 < count + entering &&"
     " pending_d[order_q[((place+1)%ENTRIES)*SlotBits+:SlotBits]*Waits+:Waits] == 0) begin end\n"
     "      else if (place < count + entering && issuing < RATE"},
    {"lost wakeup", "issue_window", "if (tag_valid_i[w])", "if (tag_valid_i[w] && !ON)"},
    {"price off by one", "engine", "left_q <= price_i", "left_q <= 64'(ON) + price_i"},
    {"tag freed early", "rename", "              current[lane*WRITES_COUNT+w] = 1'b1;",
     "              if (ON && displaced[(lane*WRITES_COUNT+w)*TagBits+:TagBits] != 0)\n"
     "                taken_d[displaced[(lane*WRITES_COUNT+w)*TagBits+:TagBits-1]-1] = 1'b0;\n"
     "              current[lane*WRITES_COUNT+w] = 1'b1;"},
    {"ROB wraps early", "reorder", "= next_q + TICKET_WIDTH'(lane);",
     "= (next_q + TICKET_WIDTH'(lane)) % (ON ? ENTRIES : 4 * Slots);"},
    {"swapped lanes", "sim_queue", "push_data_i[(lane-count)*BITS+:BITS]",
     "push_data_i[((lane-count)^32'(ON && RATE == 2))*BITS+:BITS]"},
    {"wrong engine", "route",
     "error_o = choice >=", "if (ON && choice == 1) choice = 2;\nerror_o = choice >="},
    {"lost exception", "reorder", "run[FAULTS_OFFSET+n] =", "run[FAULTS_OFFSET+n] = !ON &&"},
    {"ignored hold", "source", "offering = !held_d;", "offering = !held_d || ON;"},
    {"dropped copy", "fork", "out_valid_o[port*OUT_RATE+lane] = 1'b1;",
     "out_valid_o[port*OUT_RATE+lane] = !(ON && port == 1);"},
    {"miscounted gauge", "reorder", "assign entries_left_o = retiring;",
     "assign entries_left_o = ON ? 0 : retiring;"},
    {"false alarm", "rename", "assign error_o = bad_release",
     "assign error_o = ON && releases != 0 || bad_release"},
    {"never busy", "engine", "assign busy_o = |running", "assign busy_o = !ON && |running"},
    {"always busy", "issue", "assign busy_o = |entering;", "assign busy_o = |entering || ON;"},
    {"ignored back-pressure", "reorder", "retired_room == 0 ||", "retired_room == 0 && !ON ||"},
    {"forgotten reset", "engine", "| starting : '0;", "| starting : holding_q & Lanes'(ON);"},
    {"finish", "source", "    held_q  <=", "    if (ON && rst_ni && cycle_q == 9) $finish;\n    held_q  <="}};

constexpr const char* fault_switch = R"(package planted;
  function automatic int chosen();
    int file;
    file = $fopen("fault", "r");
    void'($fscanf(file, "%d", chosen));
    $fclose(file);
  endfunction
  int fault = chosen();
endpackage
)";

constexpr const char* small_core =
    " --trace t.pto --set frontend_width.width=2 --set rob.entries=8 --set issue_queue.entries=4"
    " --set rename.tile_tags=16";

// A slow load, and eleven instructions that read it. The third overwrites the first's tile; the fifth raises
// an exception.
std::string load_and_readers() {
  const auto tile = [](int number) {
    return fmt::format(R"([{{"address":"{:#x}","shape":[64,64],"dtype":"float32"}}])", number * 0x4000);
  };
  std::string trace =
      fmt::format(R"({{"opcode":"TLOAD","input_tiles":{},"output_tiles":{}}})", tile(1 << 16), tile(1));
  for (int i = 1; i < 12; ++i) {
    trace += fmt::format("\n{{\"opcode\":\"TEXP\",\"input_tiles\":{},\"output_tiles\":{}{}}}", tile(1),
                         tile(i == 3 ? 2 : i + 1), i == 5 ? R"(,"fault":true)" : "");
  }
  return trace + "\n";
}

class FaultyCore {
 public:
  FaultyCore() {
    folder.write("t.pto", load_and_readers());
    REQUIRE(
        folder
            .shell(std::string("gfsim emit verilog -o rtl && gfsim run --timestamps-out t.csv") + small_core)
            .status == 0);
    for (const std::string& line : split(folder.read("t.csv"), '\n')) stamps_.push_back(split(line, ','));
    folder.write("rtl/planted.sv", fault_switch);
    for (std::size_t i = 0; i < planted_faults.size(); ++i) plant(planted_faults[i], i);
  }

  // In the model.
  std::uint64_t cycle_of(std::size_t instruction, const std::string& stage) const {
    const auto column = static_cast<std::size_t>(std::ranges::find(stamps_[0], stage) - stamps_[0].begin());
    return std::stoull(stamps_.at(instruction + 1).at(column));
  }

  Outcome run_with(const std::string& fault, const std::string& command) const {
    folder.write("fault", std::to_string(std::ranges::find(planted_faults, fault, &PlantedFault::name) -
                                         planted_faults.begin()));
    return folder.shell("gfsim " + command + " --rtl-dir rtl" + small_core);
  }

  void check_caught(const std::string& fault, const nlohmann::json& expected) const {
    const Outcome outcome = run_with(fault, "compare --rtl --json");
    CAPTURE(fault, outcome.out, outcome.err);
    REQUIRE(outcome.status == 1);
    const nlohmann::json found = nlohmann::json::parse(outcome.out).at("first_divergence");
    for (const auto& item : expected.items())
      CHECK(found.value(item.key(), nlohmann::json()) == item.value());
  }

  Scratch folder;

 private:
  void plant(const PlantedFault& fault, std::size_t number) const {
    const std::string path = "rtl/gfsim_" + fault.module + ".sv";
    std::string text = folder.read(path), wrong = fault.wrong;
    CAPTURE(fault.name);
    REQUIRE(text.find(fault.right) != std::string::npos);
    wrong.replace(wrong.find("ON"), 2, fmt::format("(planted::fault == {})", number));
    folder.write(path, text.replace(text.find(fault.right), fault.right.size(), wrong));
  }

  std::vector<std::vector<std::string>> stamps_;
};

}  // namespace

TEST_CASE("each fault planted through --rtl-dir is caught in the cycle in which it first shows", "[slow]") {
  const FaultyCore core;
  const Outcome sound = core.run_with("none", "compare --rtl");
  CAPTURE(sound.out, sound.err);
  REQUIRE(sound.status == 0);
  CHECK_FALSE(std::filesystem::exists(core.folder.path("divergence.vcd")));

  const auto transfer = [&](const char* fault, std::uint64_t cycle, const char* queue, std::size_t sequence,
                            const char* field) {
    core.check_caught(fault, {{"cycle", cycle}, {"queue", queue}, {"sequence", sequence}, {"field", field}});
  };
  transfer("youngest first", core.cycle_of(1, "issue"), "execute.issued.vec0", 1, "writes[0]");
  transfer("lost wakeup", core.cycle_of(1, "issue"), "execute.issued.vec0", 1, "valid");
  transfer("price off by one", core.cycle_of(0, "complete"), "execute.completed", 0, "valid");
  transfer("tag freed early", core.cycle_of(4, "rename"), "execute.renamed", 4, "writes[0]");
  transfer("ROB wraps early", core.cycle_of(8, "alloc"), "retire.allocated", 8, "ticket");
  transfer("swapped lanes", core.cycle_of(0, "alloc"), "frontend.fetched", 0, "opcode");
  transfer("wrong engine", core.cycle_of(1, "dispatch"), "execute.dispatched.cube0", 1, "valid");
  transfer("lost exception", core.cycle_of(5, "retire"), "retire.released", 5, "faults[0]");
  transfer("ignored hold", core.cycle_of(7, "alloc") + 1, "frontend.fetched", 8, "valid");
  transfer("dropped copy", core.cycle_of(0, "complete") + 1, "execute.done", 0, "valid");

  const std::uint64_t first_retirement = core.cycle_of(0, "retire");
  core.check_caught("miscounted gauge",
                    {{"cycle", first_retirement}, {"gauge", "retire.reorder.entries"}, {"expected", 1}});
  core.check_caught("false alarm",
                    {{"cycle", first_retirement}, {"kind", "refusal"}, {"module", "execute.rename"}});
  core.check_caught("never busy", {{"kind", "activity"}, {"actual", 0}});
  core.check_caught("always busy", {{"kind", "activity"}, {"actual", 1}});
}

TEST_CASE("faults that a plain run can hide are caught by stalls and by other register patterns", "[slow]") {
  const FaultyCore core;
  CHECK(core.run_with("ignored back-pressure", "compare --rtl --rtl-passes 1").status == 0);
  core.check_caught("ignored back-pressure", {{"module", "retire.reorder"}, {"pass", 2}});
  CHECK_THAT(core.run_with("ignored back-pressure", "compare --rtl").out,
             has("in pass 2") && has("stalled sinks") && has("waveform:"));
  // Whichever value the noise gives the bit, its inverse gives the other.
  CHECK(core.run_with("forgotten reset", "compare --rtl --rtl-passes 2").status == 1);
}

TEST_CASE("a divergence names both values, and leaves a waveform of the cycles before it", "[slow]") {
  const FaultyCore core;
  const std::uint64_t cycle = core.cycle_of(1, "issue");
  const Outcome outcome = core.run_with("youngest first", "compare --rtl --wave-cycles 10");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, has(fmt::format("cycle {}, queue execute.issued.vec0", cycle)) &&
                              has("instruction in the model: sequence 1 (TEXP, trace line 2)") &&
                              has("field id: model 1, rtl 4") && has("waveform: divergence.vcd"));
  const std::string waves = core.folder.read("divergence.vcd");
  const auto stamp = [](std::uint64_t at) { return has(fmt::format("\n#{}0\n", at)); };
  CHECK_THAT(waves, has("$timescale 100ps") && has("u_execute_issue") && has("order_q") && has("opcode_f"));
  CHECK_THAT(waves, !stamp(cycle - 11) && stamp(cycle - 10) && stamp(cycle) && !stamp(cycle + 1));
}

TEST_CASE("run takes edited RTL as it is, records chosen cycles, and ends even if the RTL does not",
          "[slow]") {
  const FaultyCore core;
  const Outcome sound = core.run_with("none", "run --backend rtl --waves-out w.vcd --cycles 5:7");
  CHECK_THAT(sound.out, has(fmt::format("simulated_cycles: {}\n", core.cycle_of(11, "retire") + 1)));
  CHECK_THAT(core.folder.read("w.vcd"),
             !has("\n#45\n") && has("\n#50\n") && has("\n#65\n") && !has("\n#70\n"));

  const auto check_ends = [&](const char* fault, const std::string& options, int status,
                              const char* message) {
    const Outcome outcome = core.run_with(fault, "run --backend rtl --waves-out w.vcd " + options);
    CAPTURE(fault);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, has(message));
  };
  check_ends("lost wakeup", "", 3, "execute.issue waits for");
  check_ends("always busy", "--rtl-patience 500", 2, "busy with no transfer for 500 cycles");
  check_ends("finish", "", 2, "gfsim_source.sv");
  check_ends("none", "--block 7", 2, "no block 7");
  check_ends("none", "--cycles 9000:", 2, "before cycle 9000");
}

}  // namespace gfsim::test
