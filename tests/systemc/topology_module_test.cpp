#define SC_INCLUDE_DYNAMIC_PROCESSES
#include "backends/systemc/topology_module.h"

#include "blocks/catalog.h"
#include "support/mix.h"
#include "tests/harness/catch.h"
#include "topologies/examples/examples.h"

// SystemC's library refers to this, though the test program has a main of its own.
int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace gfsim::test {
namespace {

using sc_core::sc_time;
using systemc::Packet;
using systemc::TopologyModule;
using Arrivals = std::map<std::string, std::vector<std::pair<Time, std::vector<Word>>>>;  // by sink

// SystemC elaborates once, so each test gets a simulation context of its own.
struct Platform {
  explicit Platform(const FrozenGraph& graph, int depth = 4)
      : context(sc_core::sc_curr_simcontext = new sc_core::sc_simcontext),
        module("module", prebuilt(graph), period) {
    for (const Role role : {Role::source, Role::sink}) {
      for (const std::size_t block : graph->blocks_with(role)) {
        const std::string& path = graph->blocks[block].path;
        auto& fifo = fifos.try_emplace(path, depth).first->second;
        role == Role::source ? module.in(path)(fifo) : module.out(path)(fifo);
      }
    }
  }

  void send(const std::string& source, const std::vector<Packet>& packets, double first_tick = 0) {
    sc_core::sc_spawn([=, this] {
      sc_core::wait(period * first_tick);
      for (const Packet& packet : packets) fifos.at(source).write(packet);
    });
  }

  // Notes the tick in which each packet left the topology, if it is read at once.
  void receive(const std::string& sink, double pause_ticks = 0) {
    sc_core::sc_spawn([=, this] {
      while (true) {
        const Packet packet = fifos.at(sink).read();
        arrivals[sink].emplace_back(module.ticks() - 1, packet.words);
        if (pause_ticks > 0) sc_core::wait(period * pause_ticks);
      }
    });
  }

  sc_core::sc_simcontext* context;
  sc_time period{3, sc_core::SC_NS};
  TopologyModule module;
  std::map<std::string, sc_core::sc_fifo<Packet>> fifos;
  Arrivals arrivals;
};

struct Job : Payload {
  Job() : Payload("Job") {}
  NamedField id = add("id", 16), release = add("release", 40);
};

FrozenGraph delay_line() {
  const System system("line");
  sink(system, pipeline(system, source<Job>(system, {.not_before = &Job::release}), {.stages = 5}));
  return system.freeze();
}

std::vector<Packet> jobs(std::size_t count, Time spacing = 0) {
  const Job job;
  std::vector<Packet> packets;
  packets.reserve(count);
  for (Word id = 0; id < count; ++id)
    packets.push_back(Packet(job).set(job.id, id).set(job.release, id * spacing));
  return packets;
}

std::vector<Packet> random_packets(const Layout& layout, Word seed) {
  std::vector<Packet> packets(200, Packet(layout));
  for (Packet& packet : packets) {
    for (const NamedField& field : layout.fields()) packet.set(field, seed = mix(seed));
  }
  return packets;
}

}  // namespace

TEST_CASE("every example gives the same tokens in the same ticks as it does alone") {
  const FrozenGraph graph = examples::elaborate(GENERATE(from_range(examples::names())));
  CAPTURE(graph->name);
  if (!graph->description.cores.empty()) return;  // random bits are no trace
  Platform platform(graph, 64);
  const std::unique_ptr<Machine> alone = prebuilt(graph).instantiate();
  Arrivals expected;
  for (const std::size_t block : graph->blocks_with(Role::source)) {
    const auto packets = random_packets(BlockView(*graph, graph->blocks[block]).layout("out"), block);
    platform.send(graph->blocks[block].path, packets);
    for (const Packet& packet : packets) std::ranges::copy(packet.words, alone->feed(block).append());
    alone->feed(block).close();
  }
  for (const std::size_t block : graph->blocks_with(Role::sink)) {
    const BlockView sink(*graph, graph->blocks[block]);
    platform.receive(sink.node.path);
    alone->watch(sink.queues("in")[0], Transfer::pop, [&, sink](Time now, const Word* token) {
      expected[sink.node.path].emplace_back(now, std::vector(token, token + sink.layout("in").words()));
    });
  }
  REQUIRE(alone->run() == Status::finished);
  sc_core::sc_start();
  CHECK(!expected.empty());
  CHECK(platform.arrivals == expected);
  CHECK(platform.module.machine().active_until() == alone->active_until());
  CHECK(platform.module.status() == Status::finished);
}

TEST_CASE("idle time costs no delta cycles, inside the topology or before its input") {
  const auto deltas_with = [](Time spacing, double first_tick) {
    Platform platform(delay_line());
    platform.send("source", jobs(10, spacing), first_tick);
    platform.receive("sink");
    sc_core::sc_start();
    CHECK(platform.arrivals["sink"].back().first == 9 * spacing + 6);
    return sc_core::sc_delta_count();
  };
  CHECK(deltas_with(1'000'000'000, 500'000'000) == deltas_with(100, 50));
}

TEST_CASE("a token written at any time within a tick enters in that tick") {
  Platform platform(delay_line());
  platform.send("source", jobs(1), GENERATE(7.0, 7.5, 7.999));
  platform.receive("sink");
  sc_core::sc_start();
  CHECK(platform.arrivals["sink"].at(0).first == 7 + 6);
}

TEST_CASE("a slow reader holds back the writer, and loses nothing") {
  Platform platform(delay_line(), 1);
  platform.send("source", jobs(40));
  platform.receive("sink", 1000.5);
  sc_core::sc_start(platform.period * 900);
  CHECK(platform.module.status() == Status::deadlocked);
  CHECK(platform.fifos.at("source").num_free() == 0);
  sc_core::sc_start();
  REQUIRE(platform.arrivals["sink"].size() == 40);
  for (Word id = 0; id < 40; ++id) CHECK(platform.arrivals["sink"][id].second == std::vector{id});
  CHECK(platform.module.status() == Status::finished);
}

TEST_CASE("a wrong port or packet is refused") {
  Platform platform(delay_line());
  CHECK_THROWS_WITH(platform.module.in("sink"), has("sink is no source"));
  platform.send("source", {Packet()});
  CHECK_THROWS_WITH(sc_core::sc_start(), has("not made for the payload Job"));
}

}  // namespace gfsim::test
