#include "tests/harness/bench.h"

#include <random>

namespace gfsim::test {

Bench::Bench(const FrozenGraph& graph, const BackendChoice& backend)
    : machine_(backend(graph).instantiate()), seen_(2 * graph->queues.size()) {
  for (std::size_t i = 0; i < seen_.size(); ++i) {
    machine_->watch(i / 2, static_cast<Transfer>(i % 2),
                    [&seen = seen_[i], words = graph->layout_of(i / 2).words()](Time now, const Word* token) {
                      seen.push_back({now, Words(token, token + words)});
                    });
  }
}

Bench& Bench::feed(std::string_view source, const std::vector<Values>& tokens) {
  const Graph& graph = machine_->graph();
  const std::size_t block = graph.find_block(source);
  const Layout& layout = BlockView(graph, graph.blocks[block]).layout("out");
  for (const Values& values : tokens) {
    Word* token = machine_->feed(block).append();
    for (const auto& [field, elements] : values) {
      for (std::size_t i = 0; i < elements.size(); ++i) layout.at(field).set(token, elements[i], i);
    }
  }
  return *this;
}

Bench& Bench::feed(std::string_view source, const std::string& field, const Words& values) {
  std::vector<Values> tokens;
  for (const Word value : values) tokens.emplace_back().emplace_back(field, value);
  return feed(source, tokens);
}

Status Bench::run(Time until) {
  for (const std::size_t source : machine_->graph().blocks_with(Role::source)) machine_->feed(source).close();
  return machine_->run(until);
}

Status Bench::run_with_back_pressure(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const std::vector<std::size_t> sinks = machine_->graph().blocks_with(Role::sink);
  constexpr Time quiet_ticks = 100;
  for (Time now = 0; now < machine_->active_until() + quiet_ticks; ++now) {
    for (const std::size_t sink : sinks) machine_->drain(sink).allow(random() % 2 == 0 ? 0 : random() % 4);
    run(now + 1);
  }
  for (const std::size_t sink : sinks) machine_->drain(sink).allow(never);
  return run();
}

const std::vector<Seen>& Bench::seen(std::string_view queue, Transfer transfer) const {
  return seen_[2 * machine_->graph().find_queue(queue) + static_cast<std::size_t>(transfer)];
}

Times Bench::times(std::string_view queue, Transfer transfer) const {
  Times times;
  for (const Seen& item : seen(queue, transfer)) times.push_back(item.time);
  return times;
}

Words Bench::values(std::string_view queue, std::string_view field, std::size_t element) const {
  const Field& bits = machine_->graph().layout_of(machine_->graph().find_queue(queue)).at(field);
  Words values;
  for (const Seen& item : seen(queue, Transfer::push)) values.push_back(bits.get(item.token.data(), element));
  return values;
}

}  // namespace gfsim::test
