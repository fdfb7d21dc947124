#include "tests/harness/catch.h"
#include "tests/traces/assembly/any_program.h"
#include "tests/traces/assembly/program_text.h"

using namespace gfsim;
using test::has;
using test::kernel, test::opened, test::repeated;

TEST_CASE("a bad program is refused with its line, column and operation") {
  for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
           {"pto.tneg ins(%t : !t outs(%t : !t)\npto.tabs", "6:1: pto.tneg: expected ')', not 'pto.tabs'"},
           {"pto.tneg ins(%t]", "5:16: pto.tneg: expected ')', not ']'"},
           {"pto.tneg ins(%t) outs(%t))", "5:26: pto.tneg: this ')' closes nothing"},
           {"pto.tneg ins(%t) ; outs(%t)", "5:18: pto.tneg: unexpected character ';'"},
           {"pto.tneg ins(%t) outs(%t) {a = \"b}", "5:32: pto.tneg: this string does not end"},
           {"pto.tneg ins(%t) outs(%t)\ntabs ins(%t) outs(%t)", "6:6: pto.tneg: a second ins(...)"},
           {"pto.tneg ins(%t)", "5:1: pto.tneg: expected ins(...) and outs(...)"},
           {"pto.tneg ins(%t) outs(%c1)", "5:1: pto.tneg: expected a tile or a view, not an integer"},
           {"pto.tneg ins(%u) outs(%t)", "5:14: pto.tneg: '%u' is not defined here"},
           {"scf.if %true { %x = arith.addi %c1, %c1 : index } pto.tci ins(%x) outs(%t)",
            "5:63: pto.tci: '%x' is not defined here"},
           {"scf.if %true { } junk", "5:18: func.func: expected an operation"},
           {"%t = pto.alloc_tile : !t", "5:1: pto.alloc_tile: '%t' is defined twice"},
           {"scf.for %i = %c0 until %c8 { }", "5:18: scf.for: expected 'to', not 'until'"},
           {"scf.for %i = %c0 to %c8 step %c0 { }", "5:1: scf.for: the step must be positive, not 0"},
           {"%r = scf.for %i = %c0 to %c8 step %c1 iter_args(%a = %c0) -> index { }",
            "5:1: scf.for: its region must end by yielding 1 value"},
           {"  pto.tfoo ins(%t) outs(%t)", "5:3: pto.tfoo: unknown operation"},
           {"%r = pto.vlds %t[%c0] : !pto.vreg<64xf32>",
            "5:1: pto.vlds: this operation is at the register level"},
           {"pto.section.simt { pto.barrier <PIPE_V> }",
            "5:1: pto.section.simt: this operation is at the register level"},
           {"%m = memref.alloc() : memref<4xf32>",
            "5:1: memref.alloc: this operation is at the register level"},
           {"cf.br ^next\n^next:", "5:1: cf.br: branches cannot be run"},
           {"return\n^next:", "6:1: func.func: a region may have only one block"},
           {"\"scf.if\"(%true) ({ \"scf.yield\"() : () -> () })",
            "5:1: scf.if: an operation with a region cannot be run in the quoted form"},
           {"%x = pto.alloc_tile : !pto.tile_buf<vek, 8x8xf32>",
            "5:23: pto.alloc_tile: unknown memory 'vek'; did you mean 'vec'?"},
           {"%x = pto.alloc_tile : !pto.tile_buf<vec, 8x8xf31>",
            "5:23: pto.alloc_tile: unknown element type 'f31'"},
           {"%x = pto.declare_tile -> !t\npto.tneg ins(%x) outs(%t)", "6:1: pto.tneg: the tile is unbound"},
           {"%r = arith.remsi %c1, %c0 : index", "5:1: arith.remsi: division by zero"},
           {"%r = arith.addi %c1, %t : index", "5:1: arith.addi: expected an integer, not a tile"},
           {"%m = arith.constant -32 : i64\n%x = pto.alloc_tile addr = %m : !t",
            "6:1: pto.alloc_tile: a tile cannot lie at address -32"},
           {"%m = arith.constant 4294967296 : index\n%v = pto.make_tensor_view %p, shape = [%m, %m], strides "
            "= [%m, %c1] : !v",
            "6:1: pto.make_tensor_view: a view must be smaller than 1 TiB"},
           {"pto.set_flag_dyn[<PIPE_V>, <PIPE_M>, %c8]",
            "5:1: pto.set_flag_dyn: its id must be from 0 to 7, not 8"},
           {"pto.set_flag[<PIPE_V>, <PIPE_X>, <EVENT_ID0>]",
            "5:1: pto.set_flag: expected two pipes and an event"},
           {"pto.tfree_from_aic {id = 4}",
            "5:1: pto.tfree_from_aic: this core has not initialized a pipe with id 4"},
           {"func.call @absent() : () -> ()", "5:1: func.call: there is no function 'absent' with a body"},
           {"pto.trap", "5:1: pto.trap: the program reached a trap"}}) {
    INFO(body);
    CHECK_THROWS_WITH(opened(kernel(body, "%p: !pto.ptr<f32>")), has("k.pto:" + message));
  }
}

TEST_CASE("a program that is cut anywhere is refused") {
  const std::string whole = test::shipped_program("layernorm.pto");
  const std::size_t start = whole.find("func.func"), end = whole.rfind('}');
  for (std::size_t size = start; size <= end; size += 1 + (end - size) / 16)
    CHECK_THROWS_WITH(opened(whole.substr(0, size), "arg.n=8"), has("k.pto:"));
  CHECK_THROWS_WITH(opened(whole.substr(0, whole.find("outs(%scale") + 7)),
                    has("pto.tload: expected ')', but the file ends; is it cut short?"));
}

TEST_CASE("a value that nobody gave is an error only if it decides something") {
  const std::string parameters = "%p: !pto.ptr<i32>, %m: index, %n: index, %x: f32";
  const std::string loop =
      "%e = arith.addi %m, %n : index scf.for %i = %c0 to %e step %c1 { pto.tmuls ins(%t, %x) outs(%t) }";
  CHECK_THROWS_WITH(
      opened(kernel(loop, parameters)),
      "k.pto:5:32: scf.for: control flow depends on a value that nobody gave; give --arg m=VALUE --arg "
      "n=VALUE. The program may also need --arg x=VALUE");
  CHECK(test::each_record(kernel(loop, parameters), "/scalar_inputs/0/value", "arg.m=3 arg.n=-1") ==
        "unknown unknown");
  CHECK_THROWS_WITH(
      opened(kernel("%r = pto.load_scalar %p[%c0] %y = pto.alloc_tile valid_row = %r : !t", parameters)),
      has("a size depends on") && has("give --data p=V,V,... (or --fill V)"));
  CHECK_THROWS_WITH(
      opened(kernel("%r = pto.tgetval ins(%t, %c0) outs : i64 %y = pto.alloc_tile addr = %r : !t")),
      has("an address depends on") && has("give --fill V"));
  CHECK_THROWS_WITH(opened(kernel("pto.tload ins(%v) outs(%t)", "%v: !v")), has("give --arg v=SHAPE"));
}

TEST_CASE("a launch that does not fit its program is refused") {
  const std::string program = kernel("", "%p: !pto.ptr<i32>, %rows: i8");
  CHECK_THROWS_WITH(opened(program, "arg.row=1"), has("no scalar argument 'row'; did you mean 'rows'?"));
  CHECK_THROWS_WITH(opened(program, "arg.p=1"), has("goes with --data"));
  CHECK_THROWS_WITH(opened(program, "data.rows=1"), has("goes with --arg"));
  CHECK_THROWS_WITH(opened(program, "arg.rows=256"),
                    has("--arg rows is of type int8, which cannot hold '256'"));
  CHECK_THROWS_WITH(opened(program, "arg.rows=1.5"), has("cannot hold '1.5'"));
  CHECK_THROWS_WITH(opened(program, "fill=many"), has("--fill needs a number, not 'many'"));
  CHECK_THROWS_WITH(opened(program, "func=kk"), has("k.pto has no function 'kk'"));
  CHECK_THROWS_WITH(opened(R"({"opcode":"TNEG"})", "blocks=2"), has("k.pto is a trace") && has("--blocks 2"));
}

TEST_CASE("a program past a limit is refused before it makes a record") {
  const auto limited = [](const std::string& program, std::string_view launch = "") {
    return pto::assembly::open_program(program, "k.pto", test::launch_of(launch),
                                       {.steps = 10'000, .records = 64});
  };
  const auto endless = [](const std::string& body) {
    return kernel("scf.while : () -> () { scf.condition(%true) } do {" + body + "}");
  };
  CHECK_THROWS_WITH(limited(endless("")), has("k.pto:5:") && has("limit of 10,000 steps"));
  CHECK_THROWS_WITH(limited(endless("pto.barrier <PIPE_V>")),
                    has("pto.barrier: the run is past the limit of 64 records"));
  const std::string eight = "scf.for %i = %c0 to %c8 step %c1 { pto.barrier <PIPE_V> }";
  for (const std::string& program : {kernel(eight), kernel("%b = pto.get_block_idx " + eight)}) {
    CHECK_NOTHROW(limited(program, "blocks=8"));
    CHECK_THROWS_WITH(limited(program, "blocks=9"), has("64 records"));
  }
  CHECK_THROWS_WITH(opened(kernel("scf.for %i = %c0 to %n step %c1 { }", "%n: index"), "arg.n=400000001"),
                    has("limit of 400,000,000 steps"));
  CHECK_THROWS_WITH(opened(kernel("call @k() : () -> ()"), "func=k"),
                    has("k.pto:5:1: call: calls may nest at most 64 deep"));
  const auto nested = [](std::size_t depth) {
    return kernel(repeated("scf.if %true {", depth) + repeated("}", depth));
  };
  CHECK_NOTHROW(opened(nested(127)));
  CHECK_THROWS_WITH(opened(nested(128)), has("scf.if: regions may nest at most 128 deep"));
  CHECK_THROWS_WITH(opened(kernel("pto.tneg ins" + repeated("(", 50'000))), has("expected ')'"));
  CHECK_THROWS_WITH(opened(kernel("%r:4000000000 = scf.execute_region { }")),
                    has("at most 1,000,000 values"));
  CHECK_THROWS_WITH(opened("//" + std::string(std::size_t{16} << 20, ' ')), has("at most 16 MiB"));
}

TEST_CASE("a program with a few words changed runs or is refused") {
  std::mt19937 random(15);  // the test must repeat
  std::size_t ran = 0, refused = 0;
  for (const char* name : {"tests/traces/assembly/every_form.pto", "traces/attention.pto"}) {
    const std::string original = test::read_file(test::source_dir() / name);
    REQUIRE(test::runs_or_is_refused(original));
    for (int round = 0; round < 300; ++round) {
      std::string text = original;
      for (auto changes = 1 + random() % 3; changes > 0; --changes) text = test::mutated(text, random);
      INFO(text);
      ++(test::runs_or_is_refused(text) ? ran : refused);
    }
  }
  CHECK(ran > 30);
  CHECK(refused > 30);
}

TEST_CASE("a long run tells of a fault, or gives a note, when reading comes to it") {
  const auto on_turn = [](const std::string& ops) {
    return kernel(
        "%block = pto.get_block_idx %end = arith.constant 8000 : index scf.for %i = %c0 to %end step %c1 { "
        "pto.barrier <PIPE_V> "
        "%is_now = arith.cmpi eq, %i, %c8 : index scf.if %is_now {\n" +
        ops + "} }");
  };
  CHECK_THROWS_WITH(pto::load_trace(*opened(on_turn("%r = arith.divsi %i, %c0 : index"))),
                    has("k.pto:6:1: arith.divsi: division by zero"));
  const auto reader =
      opened(on_turn("%rows = arith.addi %block, %at : i64 pto.set_validshape %t, %rows, %c1"), "blocks=3");
  for (const std::uint32_t block : {2U, 0U, 1U}) pto::load_trace(*reader->open_block(block));
  CHECK(
      reader->notes() ==
      std::vector<std::string>{
          "k.pto:6:38: pto.set_validshape: a valid extent of 4096 does not fit the tile, and is taken as 8"});

  // The estimate does not see this loop, but it is refused long before its records reach the limit.
  const auto endless = pto::assembly::open_program(
      on_turn("scf.while : () -> () { scf.condition(%true) } do { pto.barrier <PIPE_V> }"), "k.pto", {},
      {.records = 1'000'000});
  std::size_t records = 0;
  const auto read_all = [&] {
    for (pto::Batch batch; endless->next(batch);) records += batch.records.size();
  };
  CHECK_THROWS_WITH(read_all(), has("limit of 1,000,000 records"));
  CHECK(records < 500'000);
}
