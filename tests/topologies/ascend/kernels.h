// Small kernels for the Ascend model, written record by record.
#pragma once

#include <fmt/format.h>

#include "backends/run/run.h"
#include "tests/harness/catch.h"
#include "topologies/ascend/model.h"

namespace gfsim::test::ascend {

// Two groups, with round numbers in place of the fitted ones, and links too fast to matter.
inline Config small_chip(std::initializer_list<const char*> changes = {}) {
  Config config(gfsim::ascend::model());
  for (const char* setting : {"chip.groups=2",
                              "clock.mhz=1000",
                              "launch.cycles=1000",
                              "launch.block_cycles=100",
                              "launch.included=false",
                              "unit.window=10",
                              "unit.signal_cycles=500",
                              "unit.scalar_read_cycles=40",
                              "hbm.gbps=1000000",
                              "l2.read_gbps=1000000",
                              "l2.write_gbps=1000000",
                              "hbm.latency=200",
                              "hbm.conflict_percent=100",
                              "hbm.rivalry_cycles=100",
                              "l2.store_cycles=0",
                              "unit.vector_overlap_cycles=0",
                              "port.hit_bytes=128",
                              "port.miss_bytes=32",
                              "port.miss_row_bytes=0",
                              "port.narrow_row_bytes=256",
                              "port.gap_cycles=20"})
    config.set(setting);
  for (const char* change : changes) config.set(change);
  return config;
}

struct Operand {
  std::string memory;
  Word address = 0, rows = 16, columns = 256, pitch = 0;  // `pitch` is in elements
  std::string dtype = "float16", more = {};

  std::string json() const {
    return fmt::format(
        R"({{"tile_type":"{}","address":"{:#x}","shape":[{},{}],"strides":[{},1],"layout":"ND","dtype":"{}"{}}})",
        memory, address, rows, columns, pitch == 0 ? columns : pitch, dtype, more);
  }
};
// By default, tiles of 8 KiB.
inline constexpr Word tile_bytes = 8192;
inline Operand vec(Word slot) { return {"Vec", slot * tile_bytes}; }
inline Operand global(Word slot) { return {"Global", (Word{1} << 40) + slot * tile_bytes}; }

class Kernel {
 public:
  Kernel& on(std::string unit, unsigned block = 0) {
    unit_ = std::move(unit);
    block_ = block;
    return *this;
  }
  Kernel& op(std::string_view opcode, const std::vector<Operand>& inputs, const std::vector<Operand>& outputs,
             std::string_view more = "") {
    const auto list = [](const std::vector<Operand>& operands) {
      std::string json;
      for (const Operand& operand : operands) json += (json.empty() ? "" : ",") + operand.json();
      return json;
    };
    text += fmt::format(R"({{"block_idx":{},{}"opcode":"{}","input_tiles":[{}],"output_tiles":[{}]{}}})",
                        block_, unit_.empty() ? "" : R"("unit":")" + unit_ + R"(",)", opcode, list(inputs),
                        list(outputs), more);
    text += '\n';
    return *this;
  }
  Kernel& load(const Operand& from, const Operand& to) { return op("TLOAD", {from}, {to}); }
  Kernel& store(const Operand& from, const Operand& to) { return op("TSTORE", {from}, {to}); }
  Kernel& add(Word from, Word to) { return op("TADD", {vec(from), vec(from)}, {vec(to)}); }
  Kernel& set(const char* from, const char* to, Word id = 0) { return flag("RECORD_EVENT", from, to, id); }
  Kernel& wait(const char* from, const char* to, Word id = 0) { return flag("WAIT_EVENT", from, to, id); }
  Kernel& order(const char* from, const char* to) { return set(from, to).wait(from, to); }
  Kernel& barrier(const char* pipe, std::string_view more = "") {
    return op("BARRIER", {}, {}, fmt::format(R"(,"sync":{{"pipes":["{}"]{}}})", pipe, more));
  }
  Kernel& signal(const char* pipe, const char* scope = "group", const char* opcode = "RECORD_EVENT") {
    return op(opcode, {}, {}, fmt::format(R"(,"sync":{{"pipes":["{}"],"id":1,"scope":"{}"}})", pipe, scope));
  }
  Kernel& await(const char* scope = "group") { return signal("S", scope, "WAIT_EVENT"); }
  static std::string fifo(Word index) {
    return fmt::format(R"(,"fifo":{{"id":0,"direction":"c2v","slots":1,"split":0,"index":{}}})", index);
  }

  std::string text;

 private:
  Kernel& flag(const char* opcode, const char* from, const char* to, Word id) {
    return op(opcode, {}, {}, fmt::format(R"(,"sync":{{"pipes":["{}","{}"],"id":{}}})", from, to, id));
  }

  std::string unit_ = "vector0";
  unsigned block_ = 0;
};

struct Timed {
  explicit Timed(const Kernel& kernel, const Config& config = small_chip(),
                 const BackendChoice& backend = prebuilt) {
    result = run(config, *pto::open_trace_text(kernel.text, "kernel"),
                 {.backend = backend, .listeners = {&timeline}});
  }

  Time dispatch(std::size_t record, std::uint32_t block = 0) const { return stamp(0, record, block); }
  Time start(std::size_t record, std::uint32_t block = 0) const { return stamp(1, record, block); }
  Time complete(std::size_t record, std::uint32_t block = 0) const { return stamp(2, record, block); }
  Time duration(std::size_t record, std::uint32_t block = 0) const {
    return complete(record, block) - start(record, block);
  }
  Time stamp(std::size_t stage, std::size_t record, std::uint32_t block) const {
    return timeline.cores.at(block).at(record).stamps[stage];
  }
  Word total(std::string_view name) const {
    const auto found =
        std::ranges::find(result.totals, name, [](const TotalResult& each) { return each.total.name; });
    REQUIRE(found != result.totals.end());
    return found->sum;
  }
  const Caveat& caveat(std::string_view name) const {
    const auto found = std::ranges::find(result.caveats, name, &Caveat::name);
    REQUIRE(found != result.caveats.end());
    return *found;
  }

  Timeline timeline;
  RunResult result;
};

// Loads, adds and stores `tiles` tiles through so many buffers, in each of `blocks` blocks.
inline Kernel streaming_add(unsigned blocks, Word tiles, Word buffers, bool flagged) {
  Kernel kernel;
  for (unsigned block = 0; block < blocks; ++block) {
    kernel.on("vector0", block);
    for (Word tile = 0; tile < tiles; ++tile) {
      const Word slot = tile % buffers, place = 2 * (block * tiles + tile);
      if (flagged && tile >= buffers) kernel.wait("MTE3", "MTE2", slot);
      kernel.load(global(place), vec(slot));
      if (flagged) kernel.order("MTE2", "V");
      kernel.add(slot, slot);
      if (flagged) kernel.order("V", "MTE3");
      kernel.store(vec(slot), global(place + 1));
      if (flagged && tile + buffers < tiles) kernel.set("MTE3", "MTE2", slot);
    }
  }
  return kernel;
}

}  // namespace gfsim::test::ascend
