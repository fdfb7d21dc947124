#include "bench/systemc/models.h"
#include "blocks/catalog.h"
#include "topologies/examples/examples.h"

namespace gfsim::bench {
namespace {

struct Item : Payload {
  Item() : Payload("Item") {}
  NamedField value = add("value", 32);
};

FrozenGraph ten_stages() {
  const System system("ten_stages");
  const auto step = [](const auto& item, const auto& stage) {
    return item.with(&Item::value, item[&Item::value] * 3 + stage);
  };
  Stream<Item> items = source<Item>(system);
  for (Word stage = 0; stage < pipeline_stages; ++stage) items = compute(system, items, step, stage);
  sink(system, items);
  return system.freeze();
}

struct Supply {
  Feed& feed;
  std::uint64_t source;
  Word mask;
  std::uint64_t sent = 0;

  void top_up(std::uint64_t tokens) {
    constexpr std::size_t batch = 128;
    while (sent < tokens && feed.backlog.size() < batch) *feed.append() = stimulus(source, sent++) & mask;
    if (sent == tokens) feed.close();
  }
};

}  // namespace

Tally run_on_gfsim(Model model, std::uint64_t tokens, const BackendChoice& backend) {
  const FrozenGraph graph =
      model == Model::pipeline
          ? ten_stages()
          : examples::elaborate(model == Model::amplifier ? "first_pipeline" : "banked_memory");
  const std::unique_ptr<Machine> machine = backend(graph).instantiate();
  std::vector<Supply> supplies;
  const std::vector<std::size_t> sources = graph->blocks_with(Role::source);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::size_t block =
        sources.size() == 1 ? sources[0] : graph->find_block("client" + std::to_string(i) + ".source");
    supplies.push_back(
        {machine->feed(block), i, low_bits(BlockView(*graph, graph->blocks[block]).layout("out").bits())});
  }
  Tally tally;
  for (const std::size_t block : graph->blocks_with(Role::sink)) {
    const BlockView sink(*graph, graph->blocks[block]);
    const Field result =
        model == Model::crossbar ? sink.layout("in").at("data") : sink.layout("in").fields()[0];
    machine->watch(sink.queues("in")[0], Transfer::pop,
                   [&tally, result](Time now, const Word* token) { tally.take(now, result.get(token)); });
  }
  tally.time([&] {
    do {
      for (Supply& supply : supplies) supply.top_up(tokens);
    } while (machine->run() == Status::needs_input);
  });
  return tally;
}

}  // namespace gfsim::bench
