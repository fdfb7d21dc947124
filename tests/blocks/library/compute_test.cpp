#include "sim/graph_json.h"
#include "tests/blocks/library/packets.h"
#include "tests/harness/files.h"

namespace gfsim::test::library {
namespace {

struct Tally : Payload {
  Tally() : Payload("Tally") {}
  NamedField sums = add("sums", 64, 2), data = add("data", 4);
};

System computing(auto function, auto... constants) {
  const System system("top");
  finish(system, compute(system, packets(system, "in", 2), function, constants...));
  return system;
}

Words computed(const System& system, const Words& keys, const char* field = "data", std::size_t element = 0) {
  Bench bench(system);
  CHECK(bench.feed("in", "key", keys).run() == Status::finished);
  return bench.values("out", field, element);
}

// The same graph after a change that the builder would not make.
FrozenGraph refrozen(const System& system, const std::string& param, const ParamValue& value) {
  Graph graph = *system.freeze();
  graph.blocks[graph.find_block("compute")].params[param] = value;
  return freeze(graph);
}

}  // namespace

TEST_CASE("compute changes the fields that it sets, at full rate, and keeps the others") {
  Bench bench(computing([](auto in) { return in.with(&Packet::data, in[&Packet::key] * 3 + 1); }));
  bench.feed("in", "key", {1, 2, 255}).run();
  CHECK(bench.values("out", "data") == Words{4, 7, 766});
  CHECK(bench.values("out", "key") == Words{1, 2, 255});
  CHECK(bench.times("out") == Times{1, 1, 2});
}

TEST_CASE("compute works in 64 bits, and a field keeps the low bits") {
  const System wraps = computing([](auto in) { return in.with(&Packet::key, in[&Packet::key] - 2); });
  CHECK(computed(wraps, {1, 5}, "key") == Words{255, 3});
  CHECK(computed(wraps, {1, 5}, "flag") == Words{0, 0});
  const System wide = computing([](auto in) { return in.with(&Packet::data, in[&Packet::key] << 60 >> 56); });
  CHECK(computed(wide, {0x1f}) == Words{0xf0});
}

TEST_CASE("a field that was set reads back cut to its width, and the original is unchanged") {
  const System system = computing([](auto in) {
    const auto bumped = in.with(&Packet::key, in[&Packet::key] + 10);
    return bumped.with(&Packet::data, bumped[&Packet::key] * 256 + in[&Packet::key]);
  });
  CHECK(computed(system, {250}) == Words{4 * 256 + 250});
}

TEST_CASE("compute compares, selects and divides, by 0 too") {
  const System system = computing([](auto in) {
    const auto key = in[&Packet::key];
    return in.with(&Packet::data, select(key >= 10 && key != 12, key % 7, 100 / key));
  });
  CHECK(computed(system, {0, 3, 10, 12}) == Words{0, 33, 3, 8});
}

TEST_CASE("compute changes the payload type") {
  const System fresh =
      computing([](auto in) { return Record<Tally>().with_element(&Tally::sums, 1, ~in[&Packet::key]); });
  CHECK(computed(fresh, {5}, "sums", 0) == Words{0});
  CHECK(computed(fresh, {5}, "sums", 1) == Words{~Word{5}});
  const System copied =
      computing([](auto in) { return in.with(&Packet::data, in[&Packet::key]).as(Tally()); });
  CHECK(computed(copied, {0x27}) == Words{7});
}

TEST_CASE("a compute that sets nothing passes its tokens on") {
  CHECK(computed(computing([](auto in) { return in; }), {9, 255}, "key") == Words{9, 255});
}

TEST_CASE("a compute's constants change its results, and not its structure") {
  const auto scaled = [](Word gain) {
    return computing([](auto in, auto factor) { return in.with(&Packet::data, in[&Packet::key] * factor); },
                     Var::constant("gain", gain));
  };
  CHECK(computed(scaled(3), {2}) == Words{6});
  CHECK(computed(scaled(50), {2}) == Words{100});
  CHECK(structure_json(*scaled(3).freeze()) == structure_json(*scaled(50).freeze()));
}

TEST_CASE("a compute names itself when its lambda reads what is not there, or keeps state") {
  CHECK_THROWS_WITH(computing([](auto in) { return in.with("dta", 1); }),
                    has("compute (compute): payload Packet has no field 'dta'"));
  CHECK_THROWS_WITH(computing([](auto in) { return in.with("data", in.at("key", 1)); }),
                    has("has no element 1"));
  static Word calls = 0;
  CHECK_THROWS_WITH(computing([](auto in) { return in.with("data", ++calls); }),
                    has("two different results"));
}

TEST_CASE("a graph cannot make a compute write outside the fields of its output") {
  const System system = computing([](auto in) { return in.as(Tally()); });
  CHECK_NOTHROW(refrozen(system, "targets", Words{64, 64}));
  for (const Words& targets : {Words{65, 64}, Words{128, 5}, Words{132, 4}, Words{4096, 0}, Words{128}}) {
    CHECK_THROWS_WITH(refrozen(system, "targets", targets), has("`targets`"));
  }
  CHECK_THROWS_WITH(refrozen(system, "rest", "kept"), has("nothing can be kept"));
}

TEST_CASE("an impure compute does not compile, and the message says why", "[slow]") {
  const std::string file = source_dir() / "tests/blocks/library/impure_computes.inc";
  const Outcome outcome = Scratch().shell("LC_ALL=C ${CXX:-c++} -std=c++20 -fsyntax-only -x c++ -I'" +
                                          source_dir().string() + "' '" + file + "' 2>&1 | grep 'error:'");
  const auto errors_with = [&](std::string_view text) {
    return std::ranges::count_if(split(outcome.out, '\n'), [&](const std::string& line) {
      return line.find(text) != std::string::npos;
    });
  };
  INFO(outcome.out);
  CHECK(errors_with("compute takes a lambda that captures nothing") == 5);
  CHECK(errors_with("compute takes no mutable lambda") == 1);
  CHECK(errors_with("declare them all as auto") == 1);
  CHECK(errors_with("a compute lambda returns a token") == 1);
  CHECK(errors_with("use select(condition, yes, no)") == 1);
  CHECK(errors_with("error:") == 9);
}

}  // namespace gfsim::test::library
