// What random topologies do not reach: many ports, empty payloads, wide arrays and bad tokens.
#include "backends/rtl/backend.h"
#include "blocks/catalog.h"
#include "sim/kernel/block.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/oracle/topologies/forms.h"

namespace gfsim::test {
namespace {

struct Keyed : Payload {
  Keyed() : Payload("Keyed") {}
  NamedField key = add("key", 40), data = add("data", 3), at = add("at", 8);
};

void add_odd_payloads(const System& system) {
  Payload tall("Tall"), taller("Taller");
  tall.add("bits", 1, 70);
  tall.add("words", 33, 3);
  taller.add("bits", 1, 210);
  taller.add("words", 33, 9);
  const auto signals = compute(system, source<Keyed>(system), [](auto) { return Record(Payload("Signal")); });
  const auto packed = adapt(system, source(system, tall, {.rate = 7}), taller, {.rate = 2});
  sink(system, join(system, pipeline(system, signals), adapt(system, packed, tall, {.rate = 5})));
}

void add_many_ports(const System& system) {
  const auto spread = [](auto in) { return in.with(&Keyed::key, in[&Keyed::key] % 67); };
  const auto keyed = compute(system, source<Keyed>(system, {.rate = 2}), spread);
  sink(system, merge(system, crossbar(system, {keyed}, {.by = &Keyed::key, .outputs = 67, .rate = 1})));
}

// Each block has a source of its own name, and 3 is the least key that it refuses.
FrozenGraph strict_blocks() {
  const System system("strict");
  const auto from = [&](const std::string& name) {
    return source<Keyed>(system, {.name = "to_" + name, .rate = 2, .not_before = &Keyed::at});
  };
  sink(system, merge(system, crossbar(system, {from("crossbar")}, {.by = "key", .outputs = 3})));
  sink(system, memory(system, from("memory"), {.words = 3, .banks = 2, .address = "key", .data = "data"}));
  const Streams<Keyed> table_ports{from("table"), from("table_writes")};
  sink(system, table(system, table_ports[0], table_ports[1], {"", 3, "key", "data", "key", "data"}));
  const Streams<Keyed> takers{from("ids"), from("credits")};
  sink(system, pool(system, takers[0], from("pool"), {.ids = 5, .id = "key"}));
  sink(system, credit(system, takers[1], from("credit"), {.credits = 9, .amount = "key"}));
  return system.freeze();
}

std::string refusal_of(const Backend& backend, const std::string& source, Word key) {
  Bench bench(backend.graph, [&](const FrozenGraph&) { return backend; });
  bench.feed("to_ids", "key", Words(3)).feed("to_credits", "key", Words(2));
  bench.feed("to_" + source, {{{"at", 6}}, {{"key", key}}});
  try {
    bench.run();
  } catch (const BadToken& bad) {
    return bad.block + " at " + std::to_string(bad.time);
  }
  return "none";
}

}  // namespace

TEST_CASE("many ports and odd payloads give the same transfers in every form", "[slow]") {
  const System system("corners");
  add_odd_payloads(system);
  add_many_ports(system);
  CHECK(check_all_forms(system.freeze(), 210) > 5000);
  check_lint(*system.freeze());
}

TEST_CASE("the general blocks refuse the same token in the same cycle in C++ and in RTL", "[slow]") {
  const FrozenGraph graph = strict_blocks();
  for (const Backend& backend : {prebuilt(graph), rtl::backend(graph, {.optimized = false})}) {
    for (const std::string source : {"crossbar", "memory", "table", "table_writes", "pool", "credit"}) {
      CAPTURE(backend.info.name, source);
      const std::string refusal = source.substr(0, source.find('_')) + " at 7";
      CHECK(refusal_of(backend, source, 2) == "none");
      CHECK(refusal_of(backend, source, 3) == refusal);
      CHECK(refusal_of(backend, source, (Word{1} << 32) + 1) == refusal);
    }
  }
}

TEST_CASE("Yosys finds no latch or loop in the general blocks", "[slow]") {
  const std::string folder = source_dir();
  for (const std::string kind :
       {"observe", "compute", "pipeline", "queue", "merge", "join", "barrier", "crossbar", "memory", "table",
        "pool", "credit", "adapt", "cdc", "schedule"}) {
    const Outcome outcome = Scratch().shell(
        "cp '" + folder + "'/sim/*.sv '" + folder +
        "'/blocks/*/*.sv . && yosys -q -p 'read_verilog -sv -defer *.sv; " +
        "synth -flatten -noabc -top gfsim_" + kind + "; check -assert; select -assert-none t:*LATCH*'");
    CAPTURE(kind, outcome.err);
    CHECK(outcome.status == 0);
  }
}

}  // namespace gfsim::test
