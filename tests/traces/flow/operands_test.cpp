// Roles, views, queues between cores, and what the flow shows about a trace.
#include <fmt/format.h>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/traces/flow/flow_program.h"
#include "traces/flow/roles.h"

namespace gfsim::pto {
namespace {

using enum Opcode;

// The addresses of the sorted tiles, which are numbered from 1 as listed.
std::string sorted_numbers(Opcode opcode, std::size_t inputs, std::size_t outputs) {
  std::vector<Tile> listed_inputs, listed_outputs;
  for (std::size_t i = 0; i < inputs + outputs; ++i)
    (i < inputs ? listed_inputs : listed_outputs).push_back(bytes_at(i + 1, 1));
  FlowProgram program;
  const SortedTiles tiles(*program.add(opcode, listed_inputs, listed_outputs).operation);
  std::string text;
  for (const Tile* tile : tiles.inputs) text += std::to_string(tile->address);
  text += '>';
  for (const Tile* tile : tiles.outputs) text += std::to_string(tile->address);
  return text;
}

Tile view_at_zero() { return {.elements = 16, .dtype = DType::int32, .traits = {.nd_or_dn = true}}; }

TEST_CASE("the opcode table is the contract's") {
  const auto table = test::shared_data().parent_path() / "contract/opcodes.csv";
  SKIP_UNLESS(std::filesystem::exists(table), "../shared/contract is absent");
  std::string ours = "opcode,engine,in_reference,roles,reads_output,class,size\n";
  for (const OpcodeInfo& info : opcodes) {
    const unsigned limit = info.reads_output.input_limit;
    const bool sized = info.engine == EngineKind::vec || info.engine == EngineKind::tma;
    ours += fmt::format("{},{},{},{},{},{},{}\n", info.name, name_of(info.engine),
                        info.in_reference ? "yes" : "no", info.roles,
                        limit == 0           ? ""
                        : limit > max_inputs ? "always"
                                             : fmt::format("<{}", limit),
                        info.price_class == PriceClass::none
                            ? ""
                            : price_class_names[static_cast<std::size_t>(info.price_class)],
                        sized ? size_rule_names[static_cast<std::size_t>(info.size)] : "");
  }
  std::string theirs = test::read_file(table);
  std::erase(theirs, '\r');
  CHECK(ours == theirs);
}

TEST_CASE("the form with a record's two counts sorts its tiles") {
  CHECK(sorted_numbers(TROWARGMAX, 3, 1) == "2>41");
  CHECK(sorted_numbers(TROWARGMAX, 2, 2) == "1>34");
  CHECK(sorted_numbers(TSORT32, 1, 2) == "13>2");
  CHECK(sorted_numbers(TMRGSORT, 5, 1) == "2345>6");
  CHECK(sorted_numbers(TPRINT, 2, 0) == "1>");
  CHECK(sorted_numbers(TROWSUM, 3, 1) == "123>4");
  CHECK(sorted_numbers(TADD, 2, 1) == "12>3");
}

TEST_CASE("a scratch tile is no read, except under frozen semantics") {
  FlowProgram program;
  program.add(TEXP, {}, {bytes_at(0, 8)});
  program.add(TEXP, {}, {bytes_at(64, 8)});
  program.add(TROWSUM, {bytes_at(0, 8), bytes_at(64, 8)}, {bytes_at(128, 8)});
  CHECK(last_producers(program) == Distances{2});
  CHECK(last_producers(program, Semantics::frozen) == Distances{1, 2});
}

TEST_CASE("a view is at the address of its tile until a TASSIGN forgets it") {
  FlowProgram program;
  program.add(TEXP, {}, {bytes_at(0, 64)});
  program.add(TEXP, {}, {bytes_at(256, 64)});
  program.add(TRESHAPE, {bytes_at(256, 64)}, {view_at_zero()});
  CHECK(last_producers(program).empty());
  program.add(TEXP, {view_at_zero()}, {});
  CHECK(last_producers(program) == Distances{2});
  program.add(TASSIGN, {}, {view_at_zero()});
  program.add(TEXP, {view_at_zero()}, {});
  CHECK(last_producers(program) == Distances{5});
}

TEST_CASE("a look that moves before it is used is in two places") {
  const bool used_between = GENERATE(false, true);
  FlowProgram program;
  program.add(TEXP, {}, {bytes_at(256, 64)});
  program.add(TEXP, {}, {bytes_at(512, 64)});
  program.add(TRESHAPE, {bytes_at(256, 64)}, {view_at_zero()});
  program.add(TEXP, {used_between ? view_at_zero() : bytes_at(256, 64)}, {});
  program.add(TRESHAPE, {bytes_at(512, 64)}, {view_at_zero()});
  program.add(TEXP, {view_at_zero()}, {});
  CHECK(last_producers(program) == (used_between ? Distances{4} : Distances{4, 5}));
  program.add(TEXP, {}, {view_at_zero()});
  CHECK(last_producers(program) == (used_between ? Distances{} : Distances{5, 6}));
  program.add(TEXP, {bytes_at(256, 64)}, {});
  CHECK(last_producers(program) == (used_between ? Distances{7} : Distances{1}));
}

TEST_CASE("views in two places may overfill the reads, but not the writes") {
  FlowProgram program;
  for (const std::uint64_t address : {256, 512, 768}) program.add(TEXP, {}, {bytes_at(address, 64)});
  for (const std::uint64_t address : {256, 512})
    program.add(TRESHAPE, {bytes_at(address, 64)}, {view_at_zero()});
  std::vector<Tile> inputs(max_inputs, view_at_zero());
  inputs.back() = bytes_at(768, 64);
  program.add(TEXP, inputs, {});
  CHECK(last_producers(program) == Distances{3, 4, 5});
  program.add(TEXP, {}, inputs);
  CHECK_THROWS_WITH(last_producers(program), test::has("trace:7") && test::has("limit is 16"));
}

TEST_CASE("a read is unexplained if it overlaps no write, however old") {
  const Semantics semantics = GENERATE(Semantics::standard, Semantics::frozen);
  FlowProgram program;
  program.add(TLOAD, {bytes_at(4096, 64)}, {bytes_at(64, 64)});
  program.add(TEXP, {}, {bytes_at(64, 8)});
  for (int i = 0; i < 100; ++i) program.add(TEXP, {}, {bytes_at(1024, 8)});
  program.add(TAXPY, {bytes_at(127, 8), bytes_at(60, 5)}, {bytes_at(2048, 8)});
  CHECK(findings_of(program, semantics).unexplained_reads == 0);
  program.add(TADD, {bytes_at(128, 8), bytes_at(56, 8)}, {bytes_at(128, 8)});
  const Findings findings = findings_of(program, semantics);
  CHECK(findings.unexplained_reads == 2);
  CHECK(findings.first_unexplained.line == 104);
  CHECK(findings.first_unexplained.likely_cause == UnexplainedRead::Cause::missing_writer);
}

TEST_CASE("the likely cause of an unexplained read follows from what came before") {
  const Tile left = bytes_at(0, 8, {.inner_row_major = true});
  FlowProgram argument, copied;
  argument.add(TEXP, {bytes_at(0, 8)}, {});
  CHECK(findings_of(argument).first_unexplained.likely_cause == UnexplainedRead::Cause::filled_outside);
  copied.add(TEXP, {}, {bytes_at(0, 8)});
  copied.add(TMOV, {bytes_at(0, 8)}, {left});
  copied.add(TMATMUL, {left}, {});
  CHECK(findings_of(copied).first_unexplained.likely_cause == UnexplainedRead::Cause::wrong_memory);
}

TEST_CASE("each vector core has its own Vec memory, and they share Global") {
  FlowProgram program;
  const auto on = [&](Unit unit, Opcode opcode, const std::vector<Tile>& inputs,
                      const std::vector<Tile>& outputs) {
    program.add(opcode, inputs, outputs);
    program.operations.back().unit = unit;
    return last_producers(program);
  };
  const Tile tile = bytes_at(0, 8);
  on(Unit::vector0, TEXP, {}, {tile});
  on(Unit::vector1, TEXP, {}, {tile});
  CHECK(on(Unit::vector0, TEXP, {tile}, {}) == Distances{2});
  CHECK(on(Unit::vector1, TSTORE, {tile}, {tile}) == Distances{2});
  CHECK(on(Unit::vector0, TLOAD, {tile}, {}) == Distances{1});
}

TEST_CASE("a TPOP waits for its own TPUSH, from each core that pushes") {
  FlowProgram program;
  std::deque<Fifo> fifos;
  const auto on = [&](Unit unit, Opcode opcode, std::uint32_t id, std::uint64_t index) {
    program.add(opcode, {}, {});
    const bool from_cube = (unit == Unit::cube) == (opcode == TPUSH);
    program.operations.back().unit = unit;
    program.operations.back().fifo = &fifos.emplace_back(
        Fifo{.index = index, .id = id, .direction = from_cube ? Direction::c2v : Direction::v2c});
    return last_producers(program);
  };
  on(Unit::cube, TPUSH, 0, 0);
  on(Unit::cube, TPUSH, 0, 1);
  on(Unit::cube, TPUSH, 1, 0);
  on(Unit::vector0, TPUSH, 0, 0);
  on(Unit::vector1, TPUSH, 0, 0);
  CHECK(on(Unit::vector0, TPOP, 0, 0) == Distances{5});
  CHECK(on(Unit::vector1, TPOP, 0, 0) == Distances{6});
  CHECK(on(Unit::vector0, TPOP, 0, 1) == Distances{6});
  CHECK(on(Unit::cube, TPOP, 0, 0) == Distances{4, 5});
  on(Unit::cube, TPUSH, 0, 0);  // the next launch
  CHECK(on(Unit::vector0, TPOP, 0, 0) == Distances{1});
  CHECK(on(Unit::vector0, TPOP, 0, 1).empty());
}

}  // namespace
}  // namespace gfsim::pto
