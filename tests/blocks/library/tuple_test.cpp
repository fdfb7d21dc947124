// join, barrier and adapt.
#include "sim/deadlock.h"
#include "tests/blocks/library/packets.h"

namespace gfsim::test::library {
namespace {

struct Samples : Payload {
  explicit Samples(std::uint64_t count = 1, std::uint64_t tag_bits = 4)
      : Payload("Samples"), levels(add("levels", 20, count)), tag(add("tag", tag_bits)) {}
  NamedField levels, tag;
};

}  // namespace

TEST_CASE("a join waits for its latest input, and carries every field") {
  const System system("top");
  finish(system,
         join(system, timed_packets(system, "a"), source(system, Samples(3), {.name = "b", .rate = 2})));
  Bench bench(system);
  bench.feed("a", "data", {4, 4, 9})
      .feed("b", {{{"levels", {1, 2, 0xfffff}}, {"tag", 5}}, {}, {{"tag", 15}}});
  CHECK(bench.run() == Status::finished);
  CHECK(bench.times("out") == Times{5, 6, 10});
  CHECK(bench.values("out", "in0_data") == Words{4, 4, 9});
  CHECK(bench.values("out", "in1_levels", 2) == Words{0xfffff, 0, 0});
  CHECK(bench.values("out", "in1_tag") == Words{5, 0, 15});
}

TEST_CASE("a compute takes a tuple apart by its types") {
  const System system("top");
  const auto both = join(system, packets(system, "a", 2), source<Samples>(system, {.name = "b", .rate = 2}));
  finish(system, compute(system, both, [](auto tuple) {
           auto [packet, samples] = parts(tuple);
           return packet.with(&Packet::data, packet[&Packet::key] * samples[&Samples::tag]);
         }));
  Bench bench(system);
  bench.feed("a", "key", {2, 3, 4}).feed("b", "tag", {5, 6, 7}).run();
  CHECK(bench.values("out", "data") == Words{10, 18, 28});
  CHECK(bench.values("out", "key") == Words{2, 3, 4});
  CHECK(bench.times("out") == Times{2, 2, 3});
}

TEST_CASE("a join that lacks a partner is a deadlock that names the empty input") {
  const System system("top");
  finish(system, join(system, packets(system, "a"), packets(system, "b")));
  Bench bench(system);
  REQUIRE(bench.feed("a", "key", {1, 2}).feed("b", "key", {1}).run() == Status::deadlocked);
  CHECK_THAT(diagnose(bench.machine()).text(),
             has("join waits for a token on every input") && has("nothing on b.out"));
}

TEST_CASE("a barrier moves nothing until every input has a token and every output has room") {
  const System system("top");
  const auto [early, late] =
      barrier(system, source<Samples>(system, {.name = "a", .rate = 3}), timed_packets(system, "b", 2));
  finish(system, early, "early");
  finish(system, late.via({.depth = 3, .latency = 10, .rate = 2}), "late");
  Bench bench(system);
  CHECK(bench.feed("a", "tag", {1, 2, 3, 4}).feed("b", "data", {5, 5, 5, 5}).run() == Status::finished);
  CHECK(bench.times("early") == Times{6, 6, 7, 17});
  CHECK(bench.times("late") == bench.times("early"));
  CHECK(bench.values("early", "tag") == Words{1, 2, 3, 4});
}

TEST_CASE("adapt packs N tokens, the first lowest, and unpacks them again") {
  const System system("top");
  const auto wide = adapt(system, source<Samples>(system, {.name = "in"}), Samples(3, 12)).named("wide");
  finish(system, adapt(system, wide, Samples(), {.rate = 2}));
  Bench bench(system);
  std::vector<Values> tokens;
  for (Word i = 1; i <= 6; ++i) tokens.push_back({{"levels", 100 * i}, {"tag", i}});
  CHECK(bench.feed("in", tokens).run() == Status::finished);
  CHECK(bench.times("wide") == Times{3, 6});
  CHECK(bench.values("wide", "tag") == Words{0x321, 0x654});
  CHECK(bench.values("wide", "levels", 2) == Words{300, 600});
  CHECK(bench.times("out") == Times{4, 4, 5, 7, 7, 8});
  CHECK(bench.values("out", "levels") == Words{100, 200, 300, 400, 500, 600});
  CHECK(bench.values("out", "tag") == count_from(1, 6));
}

TEST_CASE("adapt makes several wide tokens in an epoch if the rates allow") {
  const System system("top");
  finish(system,
         adapt(system, source<Samples>(system, {.name = "in", .rate = 5}), Samples(2, 8), {.rate = 2}));
  Bench bench(system);
  bench.feed("in", "tag", count_from(0, 10)).run();
  CHECK(bench.times("out") == Times{1, 1, 2, 2, 3});
}

TEST_CASE("an unfinished wide token is a deadlock, not a lost token") {
  const System system("top");
  finish(system, adapt(system, source<Samples>(system, {.name = "in"}), Samples(3, 12)));
  Bench bench(system);
  REQUIRE(bench.feed("in", "tag", count_from(0, 5)).run() == Status::deadlocked);
  CHECK_THAT(diagnose(bench.machine()).text(), has("adapt.parts holds 2 of 3"));
}

TEST_CASE("adapt refuses payloads that are no multiple of each other") {
  const auto adapted_to = [](const Payload& payload) {
    const System system("top");
    finish(system, adapt(system, source<Samples>(system), payload));
    return system.freeze();
  };
  CHECK_THROWS_WITH(adapted_to(Samples(3, 8)),
                    has("adapt (adapt): give each field of Samples the same multiple"));
  CHECK_THROWS_WITH(adapted_to(Packet()), has("fields of the same names"));
}

}  // namespace gfsim::test::library
