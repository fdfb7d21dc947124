#include "tests/oracle/topologies/weaver.h"

#include "support/error.h"
#include "support/mix.h"

namespace gfsim::test {

Weaver::Weaver(System system, std::uint64_t seed, std::uint64_t attempt)
    : system_(std::move(system)), seed_(seed), random_(mix(seed) + attempt) {
  if (one_in(3)) payload_.add("list", 1 + below(40), 3);
  payload_.add("at", 8);
  payload_.add("data", one_in(3) ? 64 : 1 + below(40));
  payload_.add("key", 4 + below(6));
  payload_.add("flag", 1);
  if (one_in(4)) system_ = system_.clock(2 + below(2));
}

void Weaver::weave() {
  constexpr std::array moves{&Weaver::add_held_source,
                             &Weaver::add_compute,
                             &Weaver::add_merge,
                             &Weaver::add_pool_loop,
                             &Weaver::add_keyed_reorder,
                             &Weaver::add_fork,
                             &Weaver::add_pipeline,
                             &Weaver::add_join,
                             &Weaver::add_issue_loop,
                             &Weaver::add_window,
                             &Weaver::add_crossbar,
                             &Weaver::add_cdc,
                             &Weaver::add_memory,
                             &Weaver::add_recirculation,
                             &Weaver::add_keyed_credit_loop,
                             &Weaver::add_route,
                             &Weaver::add_adapts,
                             &Weaver::add_table,
                             &Weaver::add_credit_loop,
                             &Weaver::add_pipelined_engine,
                             &Weaver::add_barrier,
                             &Weaver::add_queue,
                             &Weaver::add_engine,
                             &Weaver::add_schedule_loop,
                             &Weaver::add_balanced_lanes,
                             &Weaver::add_plain_sequencer,
                             &Weaver::add_link,
                             &Weaver::add_plain_cache,
                             &Weaver::add_asking_sequencer,
                             &Weaver::add_filled_cache};
  constexpr std::size_t by_turn = moves.size() / seeds_for_every_block;
  std::vector<std::size_t> chosen{below(moves.size())};
  for (std::size_t i = 0; i < by_turn; ++i) {
    const auto place = chosen.begin() + static_cast<std::ptrdiff_t>(below(chosen.size() + 1));
    chosen.insert(place, seed_ % seeds_for_every_block * by_turn + i);
  }
  for (const std::size_t move : chosen) (this->*moves[move])();
  for (const Thread& thread : loose_) sink(beside(thread), thread);
}

Var Weaver::any_value(std::size_t depth) {
  if (depth > 0) {
    constexpr auto first = static_cast<std::uint64_t>(Op::add);
    const auto op = static_cast<Op>(first + below(op_names.size() - first));
    const std::array args{any_value(depth - 1), any_value(below(depth)), any_value(0)};
    return Var::of(op, args[0], args[1], args[2]);
  }
  const Word number = one_in(2) ? below(70) : random_();
  if (one_in(6)) return number;
  if (one_in(5)) return Var::constant("c" + std::to_string(number), number);
  const NamedField& field = payload_.fields()[below(payload_.fields().size())];
  return Var::field(field.name, below(field.count));
}

QueueShape Weaver::any_shape(std::uint64_t rate) {
  QueueShape shape{.depth = rate + below(2 * rate + 1), .latency = below(3), .rate = rate};
  if (one_in(25)) shape.latency = one_in(4) ? 70 : 5;
  shape.refill = shape.latency > 0 && one_in(4);
  return shape;
}

Weaver::Thread Weaver::buffered(const Thread& in, std::uint64_t rate) {
  const QueueShape shape = any_shape(rate);
  return queue(beside(in), in, {"", shape.depth, shape.latency, rate, shape.refill});
}

// A lambda cannot capture what was drawn, so this goes by way of what `compute` itself calls.
Weaver::Thread Weaver::rewritten(const Thread& in, const Payload& payload, const Updates& updates) {
  FieldValues values(payload, payload == in.layout());
  if (!values.keeps_input()) values.copy_from({in.layout(), true});
  for (const auto& [field, value] : updates) values.set(field, 0, value);
  return shaped(Thread(computing::add_block(beside(in), in, {}, [&] { return values; }), payload));
}

Weaver::Thread Weaver::limited(const Thread& in, std::uint64_t keys) {
  return rewritten(in, payload_, {{"key", in["key"] % keys}});
}

Weaver::Thread Weaver::delayed(const Thread& in) {
  if (one_in(2)) return in;
  return shaped(pipeline(beside(in), in, {.stages = one_in(10) ? 66 : any_size()}));
}

Weaver::Thread Weaver::tapped(const Thread& in, const Feedback<Payload>& copy) {
  const Threads copies = fork(beside(in), in);
  const std::uint64_t rate = any_rate();
  copy.connect(shaped(copies[0], rate));
  return shaped(copies[1], rate);
}

Weaver::Thread Weaver::take() {
  if (loose_.empty()) return shaped(source(system_, payload_, {.not_before = one_in(2) ? "at" : ""}));
  std::swap(loose_[below(loose_.size())], loose_.back());
  Thread thread = loose_.back();
  loose_.pop_back();
  return thread;
}

Weaver::Threads Weaver::take_alike(std::size_t count, bool same_rate) {
  Threads threads{take()};
  while (threads.size() < count) {
    const std::uint64_t rate = threads[0].shape().rate;
    Thread next = take();
    if (next.period() != threads[0].period()) next = shaped(cdc(beside(threads[0]), next), rate);
    threads.push_back(same_rate && next.shape().rate != rate ? buffered(next, rate) : next);
  }
  return threads;
}

void Weaver::leave_shaped(const Threads& threads) {
  const std::uint64_t rate = any_rate();
  for (const Thread& thread : threads) leave(shaped(thread, rate));
}

namespace {

// Queues of latency 0 and with refill often close a same-epoch loop. Such a draw is no topology.
std::uint64_t first_attempt_without_a_loop(std::uint64_t seed) {
  for (std::uint64_t attempt = 0;; ++attempt) {
    const System system("attempt");
    Weaver(system, seed, attempt).weave();
    try {
      system.freeze();
      return attempt;
    } catch (const Error& error) {
      if (!std::string_view(error.what()).starts_with("a same-epoch loop")) throw;
    }
  }
}

}  // namespace

FrozenGraph random_topologies(std::uint64_t first_seed, std::uint64_t count) {
  const System system("random");
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    Weaver(system.scope("seed" + std::to_string(seed)), seed, first_attempt_without_a_loop(seed)).weave();
  }
  return system.freeze();
}

}  // namespace gfsim::test
