#include "traces/flow/dataflow.h"

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "tests/harness/catch.h"
#include "tests/traces/flow/flow_program.h"
#include "traces/flow/roles.h"

namespace gfsim::pto {
namespace {

using enum Opcode;

// The rules word for word, with a list of every write ever made.
class NaiveFlow {
 public:
  NaiveFlow(Semantics semantics, std::uint32_t horizon)
      : frozen_(semantics == Semantics::frozen), horizon_(horizon) {}

  struct Expected {
    std::vector<std::uint32_t> read_keys, write_keys;
    Distances producers;
  };

  Expected next(const Operation& op) {
    expected_ = {};
    ++now_;
    const bool binds = op.opcode == TASSIGN || op.opcode == TALLOC;
    if (frozen_ ? engine_of(op.opcode) == EngineKind::scalar : binds) return expected_;
    for (const Tile* tile : op.inputs)
      if (!frozen_ || op.opcode != TLOAD) read(access(*tile, input_memory(op, *tile)));
    if (!frozen_ && reads_first_output(op) && !op.outputs.empty())
      read(access(*op.outputs[0], output_memory(op, *op.outputs[0])));
    for (const Tile* tile : op.outputs)
      if (!frozen_ || op.opcode != TSTORE) write(access(*tile, output_memory(op, *tile)));
    if (op.opcode == TPOP && !expected_.write_keys.empty() && push_ != 0) depend(push_);
    if (op.opcode == TPUSH && !frozen_) push_ = now_;
    return expected_;
  }

 private:
  struct Access {
    Memory memory;
    std::uint64_t begin, end, position;
  };
  Access access(const Tile& tile, Memory inferred) const {
    return {frozen_ ? named_memory(tile) : inferred, tile.address,
            tile.address + std::max<std::uint64_t>(tile.bytes(Semantics::standard), 1), now_};
  }
  void depend(std::uint64_t position) {
    if (now_ - position < horizon_) expected_.producers.insert(now_ - position);
  }
  void read(const Access& read) {
    if (const auto key = keys_.find({read.memory, read.begin}); key != keys_.end())
      expected_.read_keys.push_back(key->second);
    bool found_address = false, stopped = frozen_;
    std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
    for (auto write = writes_.rbegin(); write != writes_.rend(); ++write) {
      if (write->memory != read.memory) continue;
      if (write->begin == read.begin && !std::exchange(found_address, true)) depend(write->position);
      const bool contains = write->begin <= read.begin && read.end <= write->end;
      const bool inside = read.begin <= write->begin && write->end <= read.end;
      if (stopped || !(contains || inside) || !seen.insert({write->begin, write->end}).second) continue;
      depend(write->position);
      stopped = contains;
    }
  }
  void write(const Access& write) {
    writes_.push_back(write);
    if (frozen_ || write.memory != Memory::global)
      expected_.write_keys.push_back(
          keys_.emplace(std::pair(write.memory, write.begin), keys_.size() + 1).first->second);
  }

  bool frozen_;
  std::uint64_t horizon_, now_ = 0, push_ = 0;
  std::vector<Access> writes_;
  std::map<std::pair<Memory, std::uint64_t>, std::uint32_t> keys_;
  Expected expected_;
};

void fill_at_random(FlowProgram& program, std::mt19937_64& random) {
  constexpr std::array choices{TADD,  TADD, TADD,  TADD,    TLOAD,  TSTORE,      TSTORE,
                               TAXPY, TPOP, TPUSH, TASSIGN, TALLOC, TMATMUL_ACC, TMOV};
  const std::uint64_t places = std::uint64_t{4} << (random() % 8), stride = 1 + random() % 8;
  const std::uint64_t largest = std::uint64_t{1} << (random() % 8);
  const auto tiles = [&] {
    std::vector<Tile> list(random() % 4);
    for (Tile& tile : list) {
      tile = bytes_at(random() % places * stride, random() % (largest + 1), {.nd_or_dn = random() % 8 != 0});
      if (random() % 16 == 0) tile.type = random() % 2 == 0 ? TileType::vec : TileType::global;
    }
    return list;
  };
  for (int i = 0; i < 700; ++i) {
    const Opcode opcode = choices[random() % choices.size()];
    const std::vector<Tile> inputs = tiles();
    program.add(opcode, inputs, tiles());
  }
}

TEST_CASE("data flow agrees with a naive reading of the rules on random traces") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    std::mt19937_64 random(seed);
    FlowProgram program;
    fill_at_random(program, random);
    const Semantics semantics = seed % 7 == 6 ? Semantics::frozen : Semantics::standard;
    const std::uint32_t horizon = std::array{1U, 7U, 90U, 200U, 16384U}[seed % 5];
    FollowedFlow fast(semantics, horizon);
    NaiveFlow naive(semantics, horizon);
    std::size_t agreed = 0;
    for (const Record& record : program.records) {
      const Flow& flow = fast.next(record);
      const NaiveFlow::Expected expected = naive.next(*record.operation);
      if (fast.producers != expected.producers ||
          !std::ranges::equal(std::span(flow.read_keys).first(flow.reads), expected.read_keys) ||
          !std::ranges::equal(std::span(flow.write_keys).first(flow.writes), expected.write_keys))
        break;
      ++agreed;
    }
    CAPTURE(seed);
    REQUIRE(agreed == program.records.size());
  }
}

TEST_CASE("a read waits for the pieces written since the last write that contains it") {
  FlowProgram program;
  program.add(TEXP, {}, {bytes_at(16, 8)});   // hidden by the next
  program.add(TEXP, {}, {bytes_at(0, 64)});   // contains the read
  program.add(TEXP, {}, {bytes_at(12, 4)});   // replaced by the next
  program.add(TEXP, {}, {bytes_at(12, 4)});   // inside
  program.add(TEXP, {}, {bytes_at(30, 16)});  // overlaps without nesting
  program.add(TEXP, {bytes_at(8, 32)}, {});
  CHECK(last_producers(program) == Distances{2, 4});
  CHECK(last_producers(program, Semantics::standard, 4) == Distances{2});
  CHECK(last_producers(program, Semantics::frozen).empty());
}

TEST_CASE("a load waits for a store to its address under standard semantics only") {
  FlowProgram program;
  program.add(TSTORE, {bytes_at(0, 8)}, {bytes_at(4096, 8)});
  program.add(TLOAD, {bytes_at(4096, 8)}, {bytes_at(64, 8)});
  CHECK(last_producers(program) == Distances{1});
  CHECK(last_producers(program, Semantics::frozen).empty());
}

TEST_CASE("explicit dependencies hold under both semantics, within the horizon") {
  FlowProgram program;
  for (int i = 0; i < 6; ++i) program.add(TASSIGN, {}, {});
  const std::array<std::uint64_t, 2> distances{2, 5};
  const Annotations annotations{.dependencies = distances};
  program.records.back().annotations = &annotations;
  CHECK(last_producers(program) == Distances{2, 5});
  CHECK(last_producers(program, Semantics::frozen, 5) == Distances{2});
}

TEST_CASE("an operand's memory is inferred from the first rule that fits") {
  const std::array<std::int64_t, 5> rank5{1, 1, 1, 2, 2};
  const Tile plain = bytes_at(0, 4), fractal = bytes_at(0, 4, {}),
             rows = bytes_at(0, 4, {.inner_row_major = true});
  Tile typed = plain, tensor = bytes_at(0, 4, {.nz = true});
  typed.type = TileType::bias;
  tensor.shape = rank5;
  const auto memories = [](Opcode opcode, const Tile& input, const Tile& output) {
    FlowProgram program;
    const Operation& operation = *program.add(opcode, {input}, {output}).operation;
    return std::pair(input_memory(operation, input), output_memory(operation, output));
  };
  CHECK(memories(TLOAD, typed, fractal) == std::pair(named_memory(typed), Memory::mat));
  CHECK(memories(TLOAD, plain, plain) == std::pair(Memory::global, Memory::vec));
  CHECK(memories(TSTORE_FP, bytes_at(0, 4, {.absent = true}), plain) ==
        std::pair(Memory::vec, Memory::global));
  CHECK(memories(TADD, tensor, bytes_at(1ULL << 32, 4)) == std::pair(Memory::global, Memory::host));
  CHECK(memories(TMATMUL, rows, bytes_at(0, 4, {.fractal_1024 = true})) ==
        std::pair(Memory::left, Memory::acc));
  CHECK(memories(TEXTRACT, rows, fractal) == std::pair(Memory::mat, Memory::right));
  CHECK(memories(TMOV, plain, rows) == std::pair(Memory::vec, Memory::mat));
}

TEST_CASE("addresses look unrecorded while all are 0 and unlike inputs share a memory") {
  const std::array<std::int64_t, 2> square{2, 2}, column{2, 1};
  Tile a = bytes_at(0, 4), b = bytes_at(0, 2);
  a.shape = square;
  b.shape = GENERATE(true, false) ? column : square;
  if (b.shape[1] == 2) b.layout = "DN";
  FlowProgram program;
  DataFlow flow(GENERATE(Semantics::standard, Semantics::frozen), 64);
  flow.next(program.add(TLOAD, {bytes_at(4096, 4)}, {a}));
  flow.next(program.add(TADD, {a, a}, {a}));
  CHECK(flow.findings().cores_without_addresses == 0);
  flow.next(program.add(TROWEXPANDSUB, {a, b}, {a}));
  CHECK(flow.findings().cores_without_addresses == 1);
  flow.next(program.add(TEXP, {a}, {bytes_at(64, 4)}));
  CHECK(flow.findings().cores_without_addresses == 0);
}

TEST_CASE("a far horizon over many distinct addresses finds each producer") {
  constexpr std::uint64_t stores = 50'000, lag = 8000;
  FlowProgram program;
  FollowedFlow flow(Semantics::standard, 16384);
  std::uint64_t found = 0;
  for (std::uint64_t i = 0; i < stores; ++i) {
    flow.next(program.add(TSTORE, {}, {bytes_at((i + lag) * 64, 64)}));
    flow.next(program.add(TLOAD, {bytes_at(i * 64 + 8, 8)}, {}));
    found += flow.producers.count(2 * lag + 1);
  }
  CHECK(found == stores - lag);
}

}  // namespace
}  // namespace gfsim::pto
