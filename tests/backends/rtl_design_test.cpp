#include <fmt/format.h>

#include <random>

#include "backends/rtl/emit.h"
#include "backends/rtl/verilog/payloads.h"
#include "blocks/fork/fork.h"
#include "blocks/sink/sink.h"
#include "blocks/source/source.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/topologies/random_config.h"

namespace gfsim::test {
namespace {

// Fields that would straddle a word, arrays with gaps, a field in the last gap, and names that are keywords.
FrozenGraph awkward_graph() {
  Layout layout("module");
  layout.add("bit", 1);
  layout.add("wire", 60);
  layout.add("type", 5);
  layout.add("table", 3, 23);
  layout.add("end", 1);
  layout.add("flags", 1, 70);
  layout.add("whole", 64, 2);
  const System system("awkward");
  for (const char* name : {"a_b", "a__b", "begin", "_"}) {
    const System scope = system.scope(name);
    for (const auto& copy : fork(scope, source(scope, layout))) sink(scope, copy);
  }
  sink(system.scope("a").scope("b"), source(system.scope("a").scope("b"), layout));
  return system.freeze();
}

// A module that elaborates only if each field of random tokens, which C++ packed, has its value in Verilog.
std::string layout_checks(const Graph& graph, const rtl::Design& design, std::uint32_t misplacement) {
  std::mt19937_64 random(1);
  std::string text = "module check;\n";
  for (std::size_t n = 0; n < 8 * graph.layouts.size(); ++n) {
    const Layout& layout = graph.layouts[n / 8];
    std::vector<Word> token(layout.words());
    std::string conditions = fmt::format("$bits(token{}) != {}", n, rtl::wire_bits(layout.bits()));
    for (const NamedField& field : layout.fields()) {
      for (std::size_t i = 0; i < field.count; ++i) {
        const Word value = random() & low_bits(field.width);
        field.set(token.data(), value, i);
        conditions += fmt::format("\n || token{}.{} != 64'd{}", n, rtl::member_of(field, i), value);
      }
    }
    std::string digits;
    for (const Word word : token) digits.insert(0, fmt::format("{:016x}", word));
    text += fmt::format("localparam {} token{} = {}'h{} << {};\nif ({}) $error(\"misplaced\");\n",
                        design.payload_types[n / 8], n, 64 * token.size(), digits, misplacement, conditions);
  }
  return text + "endmodule\n";
}

std::string text_of(const rtl::Design& design, const std::string& name) {
  const auto file = std::ranges::find(design.files, name, &rtl::SourceFile::name);
  return file == design.files.end() ? "" : file->text;
}

}  // namespace

TEST_CASE("every payload field lies at the same bits in C++ and in Verilog") {
  for (const FrozenGraph& graph : {default_davinci().elaborate(), awkward_graph()}) {
    const Scratch folder;
    const rtl::Design design = rtl::generate(*graph);
    rtl::emit(*graph, design, folder.path());
    const auto elaborate_checks = [&](std::uint32_t misplacement) {
      folder.write("check.sv", layout_checks(*graph, design, misplacement));
      return folder.shell("verilator --lint-only -Wno-WIDTH gfsim_payloads.sv check.sv");
    };
    const Outcome right = elaborate_checks(0);
    CAPTURE(right.err);
    CHECK(right.status == 0);
    CHECK_THAT(elaborate_checks(1).err, has("misplaced"));
  }
}

TEST_CASE("names that are keywords, or alike in Verilog, still give a clean top") {
  const FrozenGraph graph = awkward_graph();
  const Scratch folder;
  rtl::emit(*graph, rtl::generate(*graph), folder.path());
  const Outcome lint = folder.shell("verilator --lint-only -Wall -f files.f");
  CAPTURE(lint.err);
  CHECK(lint.status == 0);
}

TEST_CASE("the top has the scopes as names, and no price") {
  Config dearer = default_davinci();
  dearer.set("tma_cost.load_overhead_cycles=777");
  const rtl::Design design = rtl::generate(*default_davinci().elaborate()),
                    other = rtl::generate(*dearer.elaborate());
  CHECK_THAT(text_of(design, "gfsim_top.sv"), has("u_execute_rename") && has("q_execute_dispatched_vec0") &&
                                                  has("input  logic [63:0] tma_cost_load_overhead_cycles_i"));
  for (const rtl::SourceFile& file : design.files) CHECK(text_of(other, file.name) == file.text);
}

TEST_CASE("a module's header is read past comments, strings and local parameters") {
  const rtl::SourceFile file{"m.sv", R"(// module m #(parameter FAKE = 1) ();
module other #(parameter ELSEWHERE = 1) (input stray_i); endmodule
module m import p::*; #(parameter int A = 1, B = A == 2, /* parameter C = 3, */ localparam D = 4) (
  input logic clk_i  // , input rst_ni
);
  parameter E = "parameter F = 1;";
  wire busy_o = 0;
endmodule)"};
  const rtl::ModuleHeader header = rtl::header_of(file, "m");
  CHECK(header.parameters == rtl::NameSet{"A", "B", "E"});
  CHECK(header.names.contains("clk_i"));
  for (const char* name : {"rst_ni", "busy_o", "stray_i"}) CHECK_FALSE(header.names.contains(name));
  CHECK_THROWS_WITH(rtl::header_of(file, "absent"), has("m.sv must define the module absent"));
}

TEST_CASE("a user's modules replace the shipped ones, and bring what they use") {
  const FrozenGraph graph = awkward_graph();
  const Scratch mine;
  const std::string edited = "`include \"sizes.svh\"\nmodule gfsim_sink; helper h(); endmodule\n";
  mine.write("deep/gfsim_sink.sv", edited);
  mine.write("helper.v", "module helper; endmodule\n");
  mine.write("sizes.svh", "\n");
  mine.write("unrelated.sv", "not Verilog");
  mine.write("gfsim_top.sv", "of another config");

  const rtl::Design design = rtl::generate(*graph, mine.path());
  CHECK(text_of(design, "gfsim_sink.sv") == edited);
  CHECK(design.substituted.size() == 3);
  CHECK_THAT(rtl::file_list(design.files),
             has("helper.v\ngfsim_sink.sv\n") && !has("sizes") && !has("unrelated"));
  CHECK_THAT(text_of(design, "gfsim_top.sv"), has("module gfsim_top"));
}

TEST_CASE("a folder of modules that would not be used, or not surely, is refused") {
  const FrozenGraph graph = awkward_graph();
  const Scratch mine;
  CHECK_THROWS_WITH(rtl::generate(*graph, mine.path("absent")), has("cannot read the folder"));
  mine.write("gfsim_frok.sv", "");
  CHECK_THROWS_WITH(rtl::generate(*graph, mine.path()),
                    has("has no module of this design") && has("gfsim_fork.sv"));
  mine.write("old/gfsim_fork.sv", "");
  mine.write("new/gfsim_fork.sv", "");
  CHECK_THROWS_WITH(rtl::generate(*graph, mine.path()), has("keep one of them"));
}

}  // namespace gfsim::test
