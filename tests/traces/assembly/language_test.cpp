// Text, scalars, control flow, views and tiles.
#include "tests/harness/catch.h"
#include "tests/traces/assembly/program_text.h"

using namespace gfsim;
using test::each_record, test::kernel, test::opened;
using test::has;

namespace {

// The value of `%r` after `ops`, as a record shows it.
std::string computed(const std::string& ops, const std::string& parameters = "",
                     std::string_view launch = "") {
  return each_record(kernel(ops + "\npto.texpands ins(%r : f32) outs(%t : !t)", parameters),
                     "/scalar_inputs/0/value", launch);
}

std::string binary(const std::string& op, const std::string& a, const std::string& b,
                   const std::string& type) {
  return computed("%a = arith.constant " + a + " : " + type + " %b = arith.constant " + b + " : " + type +
                  " %r = arith." + op + " %a, %b : " + type);
}

std::string cast_of(const std::string& op, const std::string& value, const std::string& from,
                    const std::string& to) {
  return computed("%a = arith.constant " + value + " : " + from + " %r = arith." + op + " %a : " + from +
                  " to " + to);
}

std::string filled(const std::string& tile) {
  return "\npto.texpands ins(%c0 : index) outs(" + tile + " : !t)\n";
}

// A field of the tile that `ops` calls `%x`.
std::string tile_field(const std::string& ops, const std::string& field) {
  return each_record(kernel(ops + filled("%x"), "%p: !pto.ptr<f32>"), "/output_tiles/0/" + field);
}

}  // namespace

TEST_CASE("a program's integers wrap, round and compare as their types say") {
  for (const auto& [op, a, b, type, result] : std::vector<std::array<std::string, 5>>{
           {"addi", "127", "1", "i8", "-128"},
           {"addi", "255", "2", "ui8", "1"},
           {"subi", "0", "1", "ui64", "18446744073709551615"},
           {"muli", "65536", "65537", "i32", "65536"},
           {"andi", "12", "10", "i32", "8"},
           {"ori", "12", "10", "i32", "14"},
           {"xori", "1", "1", "i1", "0"},
           {"shli", "3", "7", "i8", "-128"},
           {"shli", "1", "64", "i64", "0"},
           {"shrsi", "-8", "1", "i8", "-4"},
           {"shrui", "-8", "1", "i8", "124"},
           {"minsi", "-1", "1", "i8", "-1"},
           {"minui", "-1", "1", "i8", "1"},
           {"maxsi", "-1", "1", "i8", "1"},
           {"maxui", "-1", "1", "i8", "-1"},
           {"divsi", "-7", "2", "index", "-3"},
           {"remsi", "-7", "2", "index", "-1"},
           {"floordivsi", "-7", "2", "i32", "-4"},
           {"floordivsi", "7", "2", "i32", "3"},
           {"ceildivsi", "-7", "2", "i32", "-3"},
           {"ceildivsi", "-7", "-2", "i32", "4"},
           {"divsi", "-9223372036854775808", "-1", "i64", "-9223372036854775808"},
           {"divui", "-2", "2", "i8", "127"},
           {"remui", "-1", "10", "i8", "5"},
           {"ceildivui", "-1", "2", "i8", "-128"},
           {"ceildivui", "0", "2", "i8", "0"},
           {"cmpi slt,", "-1", "1", "i32", "1"},
           {"cmpi ult,", "-1", "1", "i32", "0"},
           {"cmpi ne,", "4", "4", "i32", "0"},
           {"cmpi uge,", "4", "4", "i32", "1"},
           {"addf", "0.5", "1.5", "f32", "2.0"},
           {"subf", "0.5", "1.5", "f32", "-1.0"},
           {"mulf", "1.0e-03", "1.0e-03", "f32", "1e-06"},
           {"divf", "1.0", "0.0", "f32", "inf"},
           {"maximumf", "0xFF800000", "2", "f32", "2.0"},
           {"minimumf", "0xFC00", "2", "f16", "-inf"},
           {"addf", "0x3E00", "0x0000", "f16", "1.5"},
           {"addf", "0x3FC0", "0", "bf16", "1.5"},
           {"cmpf ogt,", "2.0", "1.0", "f32", "1"},
           {"cmpf one,", "0x7FC00000", "1.0", "f32", "0"},
           {"cmpf une,", "0x7FC00000", "1.0", "f32", "1"}}) {
    INFO(op << " " << a << " " << b << " " << type);
    CHECK(binary(op, a, b, type) == result);
  }
  CHECK(cast_of("trunci", "384", "i32", "i8") == "-128");
  CHECK(cast_of("extsi", "1", "i1", "i32") == "-1");
  CHECK(cast_of("extui", "1", "i1", "i32") == "1");
  CHECK(cast_of("index_castui", "-1", "i16", "index") == "65535");
  CHECK(cast_of("uitofp", "-1", "i8", "f32") == "255.0");
  CHECK(cast_of("fptosi", "-2.9", "f32", "i32") == "-2");
}

TEST_CASE("a program's loops carry values, all at once") {
  CHECK(computed("%f:2 = scf.for %i = %c0 to %c8 step %c1 iter_args(%a = %c0, %b = %c1) -> (index, index) {"
                 "%s = arith.addi %a, %b : index scf.yield %b, %s : index, index } %r = arith.addi %f#0, %c0 "
                 ": index") == "21");
  CHECK(computed(
            "%r = scf.for %i = %c8 to %c8 step %c1 iter_args(%a = %c2) -> index { scf.yield %i : index }") ==
        "2");
  CHECK(computed("%r = scf.while (%a = %c1) : (index) -> index { %go = arith.cmpi sle, %a, %c8 : index "
                 "scf.condition(%go) %a : index } do { ^bb0(%a: index): %b = arith.muli %a, %c2 : index "
                 "scf.yield %b : index }") == "16");
  CHECK(computed("%r = scf.if %true -> index { %x = arith.addi %c1, %c2 : index scf.yield %x : index } else {"
                 "%x = arith.addi %c8, %c8 : index scf.yield %x : index }") == "3");
  CHECK(computed("%r = scf.execute_region -> index { scf.yield %c8 : index }") == "8");
  CHECK(each_record(
            kernel("%top = arith.constant 9223372036854775807 : index %from = arith.subi %top, %c1 : index "
                   "scf.for %i = %from to %top step %c8 { pto.barrier <PIPE_V> }"),
            "/opcode") == "BARRIER");
}

TEST_CASE("a program's functions may call themselves") {
  const std::string factorial =
      "func.func private @f(%n: index) -> index { %one = arith.constant 1 : index %ends = arith.cmpi sle, "
      "%n, %one : index "
      "%r = scf.if %ends -> index { scf.yield %one : index } else { %m = arith.subi %n, %one : index "
      "%s = call @f(%m) : (index) -> index %p = arith.muli %s, %n : index scf.yield %p : index } return %r : "
      "index }";
  CHECK(each_record(
            kernel("%r = func.call @f(%c8) : (index) -> index pto.texpands ins(%r : index) outs(%t : !t)") +
                factorial,
            "/scalar_inputs/0/value") == "40320");
}

TEST_CASE("a program loads what it stored, or else the launch's data, or else its fill") {
  const std::string load = "%r = pto.load_scalar %p[%c8] : !pto.ptr<i32> -> i32",
                    pointer = "%p: !pto.ptr<i32>";
  CHECK(computed(load, pointer, "fill=7") == "- 7");
  CHECK(computed(load, pointer, "fill=7 data.p=10,11,12") == "- 12");
  CHECK(
      computed("%q = pto.addptr %p, %c2 : <i32> -> <i32> %r = pto.load_scalar %q[%c2] : !pto.ptr<i32> -> i32",
               pointer, "data.p=10,11,12") == "- 11");
  CHECK(computed("%x = arith.constant 5 : i32 pto.store_scalar %x, %p[%c8] : !pto.ptr<i32>, i32 " + load,
                 pointer, "fill=7") == "- - 5");
  CHECK(computed(load, pointer) == "- unknown");
  CHECK(computed("%r = pto.tgetval ins(%t, %c1 : !t, index) outs : f32", "", "fill=3") == "1 3.0");
  CHECK_THAT(opened(kernel(load, pointer), "fill=7")->notes().at(0),
             has("k.pto:5:1") && has("one possible run"));
  CHECK(opened(kernel(filled("%t")), "fill=7")->notes().empty());
}

TEST_CASE("a program's array starts at zero each time that it is declared") {
  CHECK(
      each_record(
          kernel(
              "scf.for %i = %c1 to %c8 step %c2 { %a = pto.declare_local_array -> !pto.local_array<2x8xi32> "
              "%old = pto.local_array_get %a[%c1, %c2] pto.local_array_set %a[%c1, %c2], %i "
              "%new = pto.local_array_get %a[%c1, %c2] %r = arith.addi %old, %new : i32 "
              "pto.texpands ins(%r : i32) outs(%t : !t) }"),
          "/scalar_inputs/0/value") == "1 3 5 7");
}

TEST_CASE("a tile's type gives its layout, strides and shapes") {
  for (const auto& [type, layout, strides, shape, physical] : std::vector<std::array<std::string, 5>>{
           {"vec, 4x16xf32, valid=3x?", "ND", "[16,1]", "[3,16]", "[4,16]"},
           {"vec, 8x2xf32, blayout=col_major", "DN", "[1,8]", "[8,2]", "[8,2]"},
           {"vec, 4x16xf32, compact=2", "ND", "[17,1]", "[4,16]", "[4,17]"},
           {"right, 64x32xi8, slayout=col_major", "inner=col_major,fractal_size=512", "[32,32]", "[64,32]",
            "[64,32]"},
           {"loc=mat, dtype=f32, rows=32, cols=64, v_row=5, v_col=-1, blayout=col_major, slayout=row_major, "
            "fractal=512, pad=0",
            "outer=col_major,inner=row_major,fractal_size=512", "[8,32]", "[5,64]", "[32,64]"}}) {
    const std::string alloc = "%x = pto.alloc_tile : !pto.tile_buf<" + type + ">";
    INFO(type);
    CHECK(tile_field(alloc, "layout") == layout);
    CHECK(tile_field(alloc, "strides") == strides);
    CHECK(tile_field(alloc, "shape") == shape);
    CHECK(tile_field(alloc, "physical") == physical);
  }
}

TEST_CASE("views and parts of tiles move by their strides") {
  const std::string view =
      "%v = pto.make_tensor_view %p, shape = [%c8, %c8], strides = [%c1, %c8] : !v "
      "%x = pto.partition_view %v, offsets = [%c1, %c2], sizes = [%c2, %c2] : !v -> !v";
  CHECK(tile_field(view, "address") == "0x10000000044");
  CHECK(tile_field(view, "layout") == "DN");
  const std::string part =
      "%x = pto.subview %t[%c2, %c1] sizes [4, 2] : !t -> !pto.tile_buf<vec, 4x2xf32, valid=3x?>";
  CHECK(tile_field(part, "address") == "0x1044");
  CHECK(tile_field(part, "shape") == "[3,2]");
  CHECK(tile_field(part, "strides") == "[8,1]");
  CHECK(tile_field("pto.set_validshape %t, %c2, %c8 : !t %x = pto.subset %t[%c1, %c0] sizes [4, 4] : !t",
                   "shape") == "[1,4]");
  CHECK(tile_field("%x = pto.declare_tile -> !t pto.tassign %x, %at : !t", "address") == "0x1000");
  CHECK(
      each_record(kernel("pto.tload ins(%v : !v) outs(%t : !t) {cache = \"bypass\"}",
                         "%v: !pto.tensor_view<?x8xf32>"),
                  "/input_tiles/0", "arg.v=3x8") ==
      R"({"address":"0x10000000000","cache":"bypass","dtype":"float32","layout":"ND","shape":[3,8],"strides":[8,1],"tile_type":"Global"})");
}

TEST_CASE("values share a tile's handle, and each allocation makes a new one") {
  CHECK(tile_field("%x = arith.select %true, %t, %t : !t pto.set_validshape %t, %c1, %c2 : !t", "shape") ==
        "[1,2]");
  CHECK(tile_field("%x = pto.treshape %t : !t -> !t pto.set_validshape %t, %c1, %c2 : !t", "shape") ==
        "[8,8]");
  // Each turn fills the tile of the turn before.
  CHECK(each_record(kernel("%x = scf.for %i = %c1 to %c8 step %c2 iter_args(%old = %t) -> !t { %new = "
                           "pto.alloc_tile valid_row = %i : !t" +
                           filled("%old") + "scf.yield %new : !t }"),
                    "/output_tiles/0/shape/0") == "8 1 3 5");
}

TEST_CASE("tiles are placed in text order, and share memory only if they must") {
  const auto addresses = [](const std::string& rows, const std::string& uses) {
    std::string ops;
    for (const char* name : {"%a", "%b", "%c"})
      ops.append(name).append(" = pto.alloc_tile : !pto.tile_buf<vec, " + rows + "x256xf32>\n");
    return each_record(kernel(ops + uses), "/output_tiles/0/address");
  };
  const std::string a = filled("%a"), b = filled("%b"), c = filled("%c");
  CHECK(addresses("64", a + b + c) == "0x0 0x10000 0x20000");
  CHECK(addresses("80", a + b + c + b) == "0x0 0x0 0x14000 0x0");
  CHECK(addresses("80", "scf.for %i = %c0 to %c1 step %c1 {" + a + b + "}" + c) == "0x0 0x14000 0x0");
  CHECK(addresses("80", "%part = pto.subview %a[%c0, %c0] sizes [1, 8] : !t" + b + filled("%part") + c) ==
        "0x14000 0x0 0x0");
  CHECK(each_record(
            kernel("%a = pto.alloc_tile : !t" + a + filled("%given"), "%given: !pto.tile_buf<vec, 1x3xf32>"),
            "/output_tiles/0/address") == "0x20 0x0");
}

TEST_CASE("what leaves its bounds earns one note") {
  const auto note = [](const std::string& ops, std::string_view launch = "") {
    const auto notes =
        opened(kernel("scf.for %i = %c0 to %c8 step %c1 {" + ops + filled("%t") + "}", "%v: memref<8x8xf32>"),
               launch)
            ->notes();
    return notes.size() == 1 ? notes[0] : std::to_string(notes.size()) + " notes";
  };
  CHECK_THAT(note("%x = pto.partition_view %v, offsets = [%i, %c0], sizes = [%c2, %c2] : !v"),
             has("2 elements from offset 7"));
  CHECK_THAT(note("pto.set_validshape %t, %at, %c1 : !t"),
             has("4096 does not fit the tile, and is taken as 8"));
  const std::string large = "%x = pto.alloc_tile : !pto.tile_buf<vec, 200x256xf32>";
  CHECK_THAT(note(large), has("past the 192 KiB of Vec memory on a3"));
  CHECK(note(large, "arch=a5") == "0 notes");
  CHECK_THAT(opened(kernel(""))->notes().at(0), has("makes no records"));
}

TEST_CASE("an instruction's operands are inputs, outputs, scratch or scalars") {
  const auto sorted = [](const std::string& op) {
    const pto::Trace trace = pto::load_trace(
        *opened(kernel("%s = pto.alloc_tile : !pto.tile_buf<scaling, 1x8xui64> " + op, "%v: memref<8xf32>")));
    const pto::Operation& made = *trace.blocks.at(0).at(0).operation;
    std::string text(name_of(made.opcode));
    for (const std::size_t count :
         {made.inputs.size(), made.outputs.size(), made.scratch.size(), made.scalars.size()})
      text += " " + std::to_string(count);
    return text;
  };
  CHECK(sorted("pto.trowsum ins(%t, %t) outs(%t)") == "TROWSUM 1 1 1 0");
  CHECK(sorted("pto.tmov ins(%t, %s) outs(%t)") == "TMOV_FP 2 1 0 0");
  CHECK(sorted("pto.tmov ins(%t, %t) outs(%t)") == "TMOV 1 1 1 0");
  CHECK(sorted("pto.tinsert ins(%t, %c0, %c1, %s) outs(%t)") == "TINSERT_FP 2 1 0 2");
  CHECK(sorted("pto.tfillpad ins(%t) outs(%t)") == "TFILLPAD_INPLACE 1 1 0 0");
  CHECK(sorted("pto.tgather ins(%t, %c1, %t) outs(%t, %t)") == "TGATHER 1 2 1 1");
  CHECK(sorted("pto.tmrgsort ins(%t, %t, %t {exhausted = false}) outs(%t)") == "TMRGSORT 2 1 1 0");
  CHECK(sorted("pto.tmrgsort ins(%t, %t no_tmp) outs(%t)") == "TMRGSORT 2 1 0 0");
  CHECK(sorted("pto.tquant ins(%t, %t) outs(%t, %t)") == "TQUANT 2 1 1 0");
  CHECK(sorted("pto.tsetval ins(%c0, %c1) outs(%t)") == "TSETVAL 1 1 0 2");
  CHECK(sorted("pto.comm.tbroadcast(%v, recv(%t), group(%v, %v))") == "TBROADCAST 1 2 1 0");
  CHECK(sorted(R"("pto.trsqrt"(%t, %t, %t) : (!t, !t, !t) -> ())") == "TRSQRT 1 1 1 0");
  CHECK(sorted(R"("pto.tstore"(%t, %v, %c1) <{operandSegmentSizes = array<i32: 1, 1, 0, 1>}> : () -> ())") ==
        "TSTORE 1 1 0 1");
}

TEST_CASE("a record has the line of its operation, and the place that loc names") {
  const std::string program =
      kernel(
          "pto.tneg\n ins(%t : !t) // pto.tabs\n outs(%t : !t) loc(\"a\\\\b \\C3\\A9.py\":131:5)\n"
          "pto.tabs ins(%t : !t) outs(%t : !t) loc(#loc2)\npto.barrier<PIPE_V> loc(unknown)") +
      "#loc1 = loc(\"inner.py\":7:1)\n#loc2 = loc(callsite(#loc1 at #loc9))";
  const std::string as_saved = "\xef\xbb\xbf" + test::swapped(program, "\n", "\r\n");
  for (const std::string& text : {program, as_saved, test::swapped(program, "\n", "\r")}) {
    CHECK(each_record(text, "/line") == "5 8 9");
    const pto::Trace trace = pto::load_trace(*opened(text));
    const std::vector<pto::Record>& records = trace.blocks.at(0);
    CHECK(records[0].annotations->source_file == "a\\b é.py");
    CHECK(records[0].annotations->source_line == 131);
    CHECK(records[1].annotations->source_file == "inner.py");
    CHECK(records[2].annotations == nullptr);
  }
  CHECK(each_record("\n\n" + program, "/line") == "7 10 11");
}
