// Random topologies over the whole catalog. They may deadlock, but no block in one refuses any token.
#pragma once

#include <random>

#include "blocks/catalog.h"

namespace gfsim::test {

// Builds within one scope by taking loose ends, passing them through blocks, and leaving new ones. Every
// loose end has the same payload, at any rate and on any clock.
class Weaver {
 public:
  Weaver(System system, std::uint64_t seed, std::uint64_t attempt);
  void weave();

 private:
  using Thread = Stream<Payload>;
  using Threads = Streams<Payload>;
  using Updates = std::vector<std::pair<std::string, Var>>;

  // Draws come one to a statement or within braces, so that every compiler makes them in the same order.
  std::uint64_t below(std::uint64_t count) { return random_() % count; }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  std::uint64_t any_size() { return std::array{1U, 1U, 2U, 3U, 4U, 5U, 8U}[below(7)]; }
  std::uint64_t any_rate() { return std::array{1U, 1U, 2U, 3U, 4U}[below(5)]; }
  Arbitration any_policy() { return static_cast<Arbitration>(below(2)); }
  std::string any_choice(const BlockSpec& spec, std::string_view policy) {
    const auto& choices = std::ranges::find(spec.params, policy, &ParamSpec::name)->choices;
    return std::string(choices[below(choices.size())]);
  }
  Var any_value(std::size_t depth);

  System beside(const Wire& wire) const { return system_.clock(wire.period()); }
  template <class T>
  Stream<T> shaped(const Stream<T>& stream, std::uint64_t rate = 0) {
    return stream.via(any_shape(rate == 0 ? any_rate() : rate));
  }
  QueueShape any_shape(std::uint64_t rate);
  Thread buffered(const Thread& in, std::uint64_t rate);
  Thread rewritten(const Thread& in, const Payload& payload, const Updates& updates = {});
  Thread limited(const Thread& in, std::uint64_t keys);  // its `key` is below that
  Thread delayed(const Thread& in);                      // the same tokens, on the same clock
  Thread numbered(const Thread& in, const char* field = "data");
  Thread tapped(const Thread& in, const Feedback<Payload>& copy);

  Thread take();
  Threads take_alike(std::size_t count, bool same_rate);  // on one clock
  void leave(const Thread& thread) { loose_.push_back(thread); }
  void leave_shaped(const Threads& threads);

  void add_held_source();
  void add_compute();
  void add_pipeline();
  void add_queue();
  void add_cdc();
  void add_fork();
  void add_route();
  void add_merge();
  void add_crossbar();
  void add_join();
  void add_barrier();
  void add_adapts();
  void add_memory();
  void add_table();
  void add_pool_loop();
  void add_credit_loop();
  void add_recirculation();
  void add_engine();
  void add_issue_loop();
  void add_schedule_loop();
  void add_keyed_reorder();
  void add_window();
  void add_keyed_credit_loop();
  void add_pipelined_engine();
  void add_balanced_lanes();
  void add_link();
  void add_cache(bool with_fills);
  void add_plain_cache() { add_cache(false); }
  void add_filled_cache() { add_cache(true); }
  void add_sequencer(bool asking);
  void add_plain_sequencer() { add_sequencer(false); }
  void add_asking_sequencer() { add_sequencer(true); }

  System system_;
  std::uint64_t seed_;
  std::mt19937_64 random_;
  Payload payload_{"Item"};
  Threads loose_;
};

// A part for each seed, in a scope of its own. Any `seeds_for_every_block` seeds in a row use every block.
inline constexpr std::uint64_t seeds_for_every_block = 6;
FrozenGraph random_topologies(std::uint64_t first_seed, std::uint64_t count);

}  // namespace gfsim::test
