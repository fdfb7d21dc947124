// Launches, cores, synchronization and the queues between cores.
#include "support/error.h"
#include "support/threads/parallel.h"
#include "tests/harness/catch.h"
#include "tests/traces/assembly/program_text.h"

using namespace gfsim;
using test::each_record, test::kernel, test::opened;
using test::has;

namespace {

// A cube function and a vector function with one queue, whose vector side has its buffer at 0x100.
std::string queue_pair(const std::string& settings, const std::string& cube, const std::string& vector) {
  const auto side = [&](const std::string& kind, const std::string& prefix, const std::string& body) {
    return "func.func @" + kind +
           "(%ring: memref<8x16xf32>) attributes {pto.kernel_kind = #pto.kernel_kind<" + kind +
           ">} {\n"
           "%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c3 = arith.constant 3 : index "
           "%buffer = arith.constant 256 : i32 %sum = pto.alloc_tile : !pto.tile_buf<acc, 16x16xf32> pto." +
           prefix + "_initialize_pipe {slot_size = 512, " + settings +
           "}(gm_slot_tensor = %ring : !v, c2v_consumer_buf = %buffer : i32)\n"
           "scf.for %i = %c0 to %c3 step %c1 {\n" +
           body + "\n} }\n";
  };
  return side("cube", "aic", cube) + side("vector", "aiv", vector);
}

const std::string push_sum = "pto.tpush_to_aiv(%sum : !t) {split = 0}";
const std::string pop_tile = "%x = pto.tpop_from_aic {split = 0} -> !pto.tile_buf<vec, 8x16xf32>";
const std::string free_slot = " pto.tfree_from_aic {split = 0}";

}  // namespace

TEST_CASE("a launch has the cores that its program mentions") {
  const std::string vector = "attributes {pto.kernel_kind = #pto.kernel_kind<vector>}",
                    barrier = "pto.barrier <PIPE_ALL>";
  CHECK(each_record(kernel(barrier), "/unit") == "-");
  CHECK(each_record(kernel(barrier, "", vector), "/unit") == "vector0");
  CHECK(each_record(kernel("%s = pto.get_subblock_idx " + barrier, "", vector), "/unit") ==
        "vector0 vector1");
  const std::string mixed = kernel(
      "pto.section.cube { } pto.section.vector { pto.barrier <PIPE_V> } %m = pto.alloc_tile : "
      "!pto.tile_buf<mat, 8x8xf32> "
      "pto.tneg ins(%t) outs(%t) pto.tmov ins(%t) outs(%m) " +
      barrier);
  CHECK(each_record(mixed, "/opcode") == "TMOV BARRIER BARRIER TNEG BARRIER BARRIER TNEG BARRIER");
  CHECK(each_record(mixed, "/unit", "arch=a5") == "cube cube vector0 vector0 vector0");
  CHECK(opened("module attributes {\"pto.device-spec\" = \"Ascend950PR\"} { func.func @k() { return } }")
            ->target() == pto::Target::a5);
}

TEST_CASE("each block runs the entries in text order, and knows its number") {
  const std::string program =
      kernel("%n = pto.get_block_num pto.trandom ins(%__pypto_spmd_block_idx, %n) outs(%t)",
             "%__pypto_spmd_block_idx: i32") +
      "func.func @second() { pto.barrier <PIPE_V> return }";
  CHECK(each_record(program, "/block_idx", "blocks=2") == "0 0 1 1");
  CHECK(each_record(program, "/sequence_id", "blocks=2") == "0 1 0 1");
  CHECK(each_record(program, "/scalar_inputs/0/value", "blocks=3 func=k") == "0 1 2");
  CHECK(each_record(program, "/scalar_inputs/1/value", "blocks=2 func=@k") == "2 2");
  CHECK(each_record(program, "/scalar_inputs/0/value", "func=k arg.__pypto_spmd_block_idx=7") == "7");
  CHECK(each_record(program, "/opcode", "func=second") == "BARRIER");
}

TEST_CASE("synchronization makes records of pipes, ids and scopes") {
  for (const auto& [op, pipe, sync] : std::vector<std::array<std::string, 3>>{
           {"set_flag[<PIPE_MTE2>, <PIPE_V>, <EVENT_ID3>]", "MTE2", R"({"id":3,"pipes":["MTE2","V"]})"},
           {"wait_flag_dyn[#pto.pipe<PIPE_MTE2>, #pto.pipe<PIPE_V>, %c2]", "V",
            R"({"id":2,"pipes":["MTE2","V"]})"},
           {"record_event[<TMATMUL>, <TSTORE_ACC>, <EVENT_ID0>]", "M", R"({"id":0,"pipes":["M","FIX"]})"},
           {"barrier_sync[<TVEC>]", "V", R"({"pipes":["V"]})"},
           {"get_buf[#pto.pipe_event_type<TLOAD>, 5]", "MTE2",
            R"({"id":5,"pipes":["MTE2"],"scope":"buffer"})"},
           {"sync.set <PIPE_MTE3>, 9 {ffts_mode = 0 : i32}", "MTE3",
            R"({"id":9,"pipes":["MTE3"],"scope":"chip"})"},
           {"sync.set <PIPE_FIX>, %c1", "FIX", R"({"id":1,"pipes":["FIX"],"scope":"group"})"},
           {"sync.wait <PIPE_S>, 9", "S", R"({"id":9,"pipes":["S"]})"},
           {"syncall()", "-", R"({"pipes":["ALL"],"scope":"chip"})"}}) {
    INFO(op);
    CHECK(each_record(kernel("pto." + op), "/pipe") == pipe);
    CHECK(each_record(kernel("pto." + op), "/sync") == sync);
  }
}

TEST_CASE("cores take turns, each until it must wait for a queue") {
  const std::string program = queue_pair("dir_mask = 1, slot_num = 2", push_sum, pop_tile + free_slot);
  CHECK(each_record(program, "/opcode", "arch=a5") == "TPUSH TPUSH TPOP TFREE TPOP TFREE TPUSH TPOP TFREE");
  CHECK(each_record(program, "/fifo/index", "arch=a5") == "0 1 0 0 1 1 2 2 2");
  CHECK(each_record(program, "/output_tiles/0/address", "arch=a5") == "- - 0x100 - 0x300 - - 0x100 -");
  CHECK(each_record(program, "/unit") ==
        "cube cube vector0 vector0 vector0 vector0 vector1 vector1 vector1 vector1 cube vector0 vector0 "
        "vector1 vector1");
  CHECK(each_record(program, "/opcode", "func=cube") == "TPUSH TPUSH TPUSH");
}

TEST_CASE("a queue's views lie in its ring, and the second vector core has the second half") {
  const std::string program = queue_pair("dir_mask = 3, slot_num = 3", "",
                                         "%x = pto.talloc_to_aic {split = 1} -> !pto.tensor_view<4x16xf32>");
  CHECK(each_record(program, "/output_tiles/0/address") ==
        "0x10000000600 0x10000000800 0x10000000a00 0x10000000700 0x10000000900 0x10000000b00");
  CHECK(each_record(test::swapped(test::swapped(program, "split = 1", "split = 2"), "4x16", "8x8"),
                    "/output_tiles/0/address")
            .ends_with("0x10000000a20"));
}

TEST_CASE("a deadlock between cores says who waits for what") {
  CHECK_THROWS_WITH(
      opened(queue_pair("dir_mask = 1, slot_num = 2", push_sum, pop_tile), "arch=a5"),
      "k.pto:4:1: pto.tpush_to_aiv: deadlock between the cores of block 0: cube waits at line 4 for a free "
      "slot; vector0 waits at line 9 for a push");
  CHECK_THROWS_WITH(opened(queue_pair("dir_mask = 1", "", pop_tile)),
                    has("k.pto:9:1: pto.tpop_from_aic: deadlock") && has("cube has ended"));
}

TEST_CASE("blocks that are read apart, on several threads, are those of the whole run") {
  const auto whole = opened(test::shipped_program("attention.pto"), "arg.n=640 blocks=4");
  std::vector<std::string> parts(whole->blocks());
  parallel_for(parts.size(), [&](std::size_t block) {
    parts[block] = test::lines_of(*whole->open_block(static_cast<std::uint32_t>(block)));
  });
  CHECK(whole->fraction_read() == 0);
  CHECK(parts[0] + parts[1] + parts[2] + parts[3] == test::lines_of(*whole));
  CHECK(whole->fraction_read() == 1);
}

TEST_CASE("a program's batches are small, and outlive their reader") {
  const std::string program = kernel(
      "%end = arith.constant 20000 : index scf.for %i = %c0 to %end step %c1 { pto.texpands ins(%i) outs(%t) "
      "}");
  std::vector<pto::Batch> batches(1);
  for (const auto reader = opened(program); reader->next(batches.back());) batches.emplace_back();
  CHECK(batches.size() > 10);
  CHECK(batches.front().storage != batches.back().storage);
  std::size_t right = 0;
  for (const pto::Batch& batch : batches) {
    for (const pto::Record& record : batch.records)
      right += record.operation->scalars[0].value == std::to_string(right) &&
               record.operation->outputs[0]->layout == "ND";
  }
  CHECK(right == 20000);
}

TEST_CASE("a launch file holds what the options do") {
  const test::Scratch scratch;
  const pto::Launch launch = pto::read_launch(
      scratch.write("l.toml",
                    "\xef\xbb\xbf"
                    "blocks = 24\r\nfill = 0.5\r\nfunc = ['a', 'b']\r\narch = 'a5'\r\n[arg]\r\nn = "
                    "0x10\r\n'%on' = true\r\n[data]\r\np = [1, -2]\r\n"));
  CHECK(to_options(launch) ==
        "--func a --func b --arch a5 --blocks 24 --arg n=16 --arg on=true --data p=1,-2 --fill 0.5");
  CHECK_THROWS_WITH(pto::read_launch(scratch.write("l.toml", "\nblock = 2")),
                    has("l.toml:2: a launch has no key 'block'"));
  CHECK_THROWS_WITH(pto::read_launch(scratch.write("l.toml", "--blocks 2")),
                    has("l.toml:1: a launch file is TOML"));
  for (const char* bad :
       {"blocks=0", "blocks=4097", "blocks=two", "arch=a4", "arg.=1", "arg.n=", "data.p=1,,2"})
    CHECK_THROWS_AS(test::launch_of(bad), Error);
}
