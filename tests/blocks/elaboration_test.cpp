#include "sim/graph_json.h"
#include "tests/blocks/items.h"

namespace gfsim::test {

TEST_CASE("elaboration errors name the place and the mend") {
  const System top("top");
  const System core = top.scope("core");
  const Stream<Item> in = source<Item>(core).named("in");

  SECTION("a queue that nothing consumes") {
    CHECK_THROWS_WITH(top.freeze(), has("queue core.in: nothing consumes") && has("sink"));
  }
  SECTION("a feedback that was never connected") {
    sink(core, in);
    sink(core, feedback<Item>(core));
    CHECK_THROWS_WITH(top.freeze(), has("queue core.feedback: nothing feeds it; connect"));
  }
  SECTION("a queue that is consumed twice") {
    sink(core, in, "a");
    sink(core, in, "b");
    CHECK_THROWS_WITH(top.freeze(), has("core.in") && has("by core.a and by core.b") && has("fork"));
  }
  SECTION("a rate above the depth") {
    sink(core, in.via({.depth = 2, .rate = 3}));
    CHECK_THROWS_WITH(top.freeze(), has("core.in") && has("raise the depth to 3"));
  }
  SECTION("refill with no latency") {
    sink(core, in.via({.latency = 0, .refill = true}));
    CHECK_THROWS_WITH(top.freeze(), has("core.in: refill needs a latency"));
  }
  SECTION("a same-epoch loop") {
    const auto back = feedback<Item>(core);
    const auto copies = fork(core, engine(core, Streams<Item>{in, back}).via(at_once(1)).named("forth"));
    back.connect(copies[0].via(at_once(1)).named("back"));
    sink(core, copies[1]);
    CHECK_THROWS_WITH(top.freeze(), has("core.fork -(core.back, latency 0)-> core.engine") &&
                                        has("core.engine -(core.forth, latency 0)-> core.fork") &&
                                        has("latency of 1"));
  }
  SECTION("a clock crossing with no cdc") {
    sink(core.clock(3), in);
    CHECK_THROWS_WITH(top.freeze(), has("core.in") && has("core.sink has period 3") && has("cdc"));
  }
  SECTION("a parameter out of range") {
    sink(core, issue<Item>(core, {in}, {}, {.entries = 0})[0]);
    CHECK_THROWS_WITH(top.freeze(), has("core.issue (issue): entries is 0; make it 1 to 4096"));
  }
  SECTION("a misspelt field") {
    sink(core, route(core, in, {.by = "knid", .outputs = 1})[0]);
    CHECK_THROWS_WITH(top.freeze(), has("core.route") && has("did you mean 'kind'"));
  }
  SECTION("a name that is not an identifier") {
    sink(core, in, "a; b");
    CHECK_THROWS_WITH(top.freeze(), has("core.a; b") && has("letters, digits and underscores"));
  }
  SECTION("two blocks of one name") {
    sink(core, in, "source");
    CHECK_THROWS_WITH(top.freeze(), has("core.source: there are two"));
  }
}

TEST_CASE("a constant changes the fingerprint and not the structure") {
  const auto priced = [](Word cycles, std::uint64_t depth) {
    const System system("priced");
    sink(system, engine(system, Streams<Item>{source<Item>(system).via({.depth = depth})},
                        {.price = Var::constant("cycles", cycles)}));
    return system.freeze();
  };
  CHECK(fingerprint(*priced(3, 2)) == fingerprint(*priced(3, 2)));
  CHECK(fingerprint(*priced(3, 2)) != fingerprint(*priced(4, 2)));
  CHECK(structure_json(*priced(3, 2)) == structure_json(*priced(4, 2)));
  CHECK(structure_json(*priced(3, 2)) != structure_json(*priced(3, 5)));
}

}  // namespace gfsim::test
