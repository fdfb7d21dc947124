#pragma once

#include <queue>
#include <utility>

#include "blocks/engine/price_memo.h"
#include "blocks/sequencer/counters.h"
#include "sim/kernel/ports.h"

namespace gfsim::providers {

// Inputs and lanes are both *actors*, numbered in that order. Only those that are marked get a visit.
template <class B>
class Sequencer final : public Block {
 public:
  explicit Sequencer(const Site& site) : Block(site) {
    const std::vector<SimQueue*> inputs = site.queues("in"), queues = site.queues("heads");
    const List<B, "lanes"> lane_counts(site);
    for (std::size_t input = 0, lane = 0; input < inputs.size(); ++input) {
      inputs[input]->mark_on_push(marks_[input / 64], bit_of(input));
      first_lane_[input] = lane;
      for (const std::size_t end = lane + lane_counts[input]; lane < end; ++lane) {
        queues[lane]->mark_on_push(marks_[actor_of(lane) / 64], bit_of(actor_of(lane)));
        queues[lane]->mark_on_room(marks_[input / 64], bit_of(input));
      }
    }
    first_lane_.back() = queues.size();
  }

  void work(Turn& now) {
    for (; !alarms_.empty() && alarms_.top() / max_ports <= now; alarms_.pop())
      mark(actor_of(alarms_.top() % max_ports));
    completed_.clear();
    asked_ = 0;
    for (std::size_t bank = 0; bank < marks_.size(); ++bank) due_[bank] = std::exchange(marks_[bank], 0);
    for (std::size_t bank = 0; bank < due_.size(); ++bank) {
      for_each_bit(due_[bank], [&](std::size_t bit) {
        const std::size_t actor = bank * 64 + bit;
        actor < in_.count ? dispatch(now, actor) : run_lane(now, actor - in_.count);
      });
    }
    if (answers_.connected) take_answers(now);
    for (const Token* token : completed_) post(now, token);
    if (alarms_.empty()) return;
    if (const Time next = alarms_.top() / max_ports; std::exchange(kernel_alarm_, next) != next)
      wake_at(now, next);
  }

 private:
  struct Lane {
    TokenList flying;                     // each one's `order` is the tick at which its latency is over
    Time began = 0, ends = 0, alarm = 0;  // `ends` is `never` until an answer has come
    bool busy = false;
  };
  // Places for the wait notes, above those of the counters.
  static constexpr Word lane_place = Word{1} << 32, order_place = Word{2} << 32;

  static Word bit_of(std::size_t actor) { return Word{1} << (actor % 64); }
  std::size_t actor_of(std::size_t lane) const { return in_.count + lane; }
  void mark(std::size_t actor) { marks_[actor / 64] |= bit_of(actor); }
  void retry(Turn& now, std::size_t actor) {
    mark(actor);
    now.again();
  }

  void dispatch(Turn& now, std::size_t input) {
    const auto in = in_[input];
    if (!in.can_pop(now)) return in.empty() ? void() : mark(input);
    const Word gate = gate_.get(in.front()), local = lane_.get(in.front());
    if (local >= first_lane_[input + 1] - first_lane_[input])
      refuse(now, "a lane that its input lacks", local);
    if (!has_reached(now, gate, gate_count_.get(in.front()), input)) return;
    const auto queue = queued_[first_lane_[input] + local];
    if (!queue.can_push(now)) return queue.full() ? void() : mark(input);
    Token* token = in.pop(now);
    note_counter(now, token, gate, input);
    queue.push(now, token);
    if (!in.empty()) retry(now, input);
  }

  void run_lane(Turn& now, std::size_t index) {
    Lane& lane = lanes_[index];
    if (lane.busy && lane.ends <= now) {
      lane.busy = false;
      busy_[index].leave(now);
    }
    if (!lane.flying.empty() && lane.flying.front()->order <= now) complete(now, index);
    if (!lane.busy && lane.flying.size() < in_flight_) begin(now, index);
    set_alarm(now, index);
  }

  void complete(Turn& now, std::size_t index) {
    if (completed_.size() == out_.rate) return retry(now, actor_of(index));
    if (!out_->can_push(now)) return mark(actor_of(index));
    TokenList& flying = lanes_[index].flying;
    Token* token = completed_.emplace_back(flying.pop());
    note(&WaitNotes::takes, now, token, order_place + index);
    out_->push(now, token);
    flying_[index].leave(now);
    note(&WaitNotes::frees, now, token, order_place + index);
    if (!flying.empty() && flying.front()->order <= now) retry(now, actor_of(index));
  }

  void begin(Turn& now, std::size_t index) {
    const auto head = heads_[index];
    const std::size_t actor = actor_of(index);
    if (!head.can_pop(now)) return head.empty() ? void() : mark(actor);
    const Word await = await_.get(head.front());
    if (!has_reached(now, await, await_count_.get(head.front()), actor)) return;
    const bool asks = asks_.get(head.front()) != 0;
    if (asks && asked_ == requests_.rate) return retry(now, actor);
    if (asks && !requests_->can_push(now)) return mark(actor);

    Token* token = head.pop(now);
    note_counter(now, token, await, actor);
    note(&WaitNotes::takes, now, token, lane_place + index);
    Lane& lane = lanes_[index];
    lane.busy = true;
    lane.began = now;
    lane.ends = never;
    flying_[index].enter(now);
    busy_[index].enter(now);
    if (!asks) return serve(now, index, token, memo_.get(token, [&] { return packed(price_, token); }));
    ticket_.set(token, index);
    requests_->push(now, token);
    ++asked_;
  }

  void take_answers(Turn& now) {
    for (auto answers = answers_.reader(now); answers.ready();) {
      const Word index = ticket_.get(answers.front());
      if (index >= heads_.count || lanes_[index].ends != never || lanes_[index].began == now)
        refuse(now, "an answer for a lane that has not asked", index);
      Token* token = answers.pop();
      serve(now, index, token, answered_memo_.get(token, [&] { return packed(answered_price_, token); }));
      set_alarm(now, index);
    }
  }

  // A price's three results in the one word that the memo keeps.
  static constexpr unsigned cycle_bits = 32, latency_bits = 24;
  [[gnu::noinline]] static Word packed(auto& price, const Token* token) {
    std::array<Word, 3> results{};
    price(token, results.data());
    return std::clamp<Word>(results[0], 1, low_bits(cycle_bits)) |
           std::min(results[1], low_bits(latency_bits)) << cycle_bits |
           results[2] << (cycle_bits + latency_bits);
  }

  void serve(Time now, std::size_t index, Token* token, Word price) {
    Lane& lane = lanes_[index];
    lane.ends = std::max(lane.began + ticks(price & low_bits(cycle_bits)), now + period());
    token->order = lane.ends + ticks(price >> cycle_bits & low_bits(latency_bits));
    lane.flying.push(token);
    if (notes == nullptr) return;
    const Word reason = price >> (cycle_bits + latency_bits);
    notes->serves(now, token, busy_[index], lane.ends);
    notes->because(now, token, reason);
    notes->frees(now, token, lane_place + index);
    notes->delays(now, token, token->order);
    notes->because(now, token, reason);
  }

  // For the lane's end or its next completion, whichever is first.
  void set_alarm(Turn& now, std::size_t index) {
    Lane& lane = lanes_[index];
    Time next = lane.busy ? lane.ends : never;
    if (!lane.flying.empty() && lane.flying.front()->order > now)
      next = std::min(next, lane.flying.front()->order);
    if (next == never || std::exchange(lane.alarm, next) == next) return;
    if (next == now + period()) return retry(now, actor_of(index));
    alarms_.push(std::min(next, time_limit) * max_ports + index);
  }

  bool has_reached(Time now, Word counter, Word count, std::size_t actor) {
    return count == 0 || counters_.has_reached(checked(now, counter), count, actor);
  }

  Word checked(Time now, Word counter) const {
    if (counter >= counter_count_) refuse(now, "a counter that does not exist", counter);
    return counter;
  }

  // Last in the epoch, so that no lane sees it before the next.
  void post(Turn& now, const Token* token) {
    posts_.for_each(token, [&](Word counter, std::size_t) {
      counters_.add_one(checked(now, counter), [&](std::size_t actor) {
        retry(now, actor);
        if (notes == nullptr) return;
        notes->frees(now, token, counter);
        woken_at_[actor] = now + period();
      });
    });
  }

  void note_counter(Time now, Token* token, Word counter, std::size_t actor) {
    if (notes == nullptr || woken_at_[actor] != now) return;
    notes->takes(now, token, counter);
    notes->because(now, token, reason_.get(token));
  }

  Ports<B, "in"> in_{site};
  Ports<B, "queued"> queued_{site};
  Ports<B, "heads"> heads_{site};
  Port<B, "requests"> requests_{site};
  Port<B, "answers"> answers_{site};
  Port<B, "out"> out_{site};
  Number<B, "in_flight"> in_flight_{site};
  Number<B, "counters"> counter_count_{site};
  Bits<B, "lane"> lane_{site};
  Bits<B, "gate"> gate_{site};
  Bits<B, "gate_count"> gate_count_{site};
  Bits<B, "await"> await_{site};
  Bits<B, "await_count"> await_count_{site};
  Bits<B, "posts"> posts_{site};
  Bits<B, "reason"> reason_{site};
  Bits<B, "asks"> asks_{site};
  Bits<B, "ticket"> ticket_{site};
  Formula<B, "price"> price_{site};
  Formula<B, "answered_price"> answered_price_{site};
  Gauge *busy_ = site.gauges("busy"), *flying_ = site.gauges("flying");

  std::size_t actors_ = in_.count + heads_.count;
  PriceMemo memo_{site.expression("price")}, answered_memo_{site.expression("answered_price")};
  Counters counters_{counter_count_, actors_};
  PerElement<B, "heads", Lane> lanes_{site};
  std::vector<std::size_t> first_lane_ = std::vector<std::size_t>(in_.count + 1);
  std::vector<Word> marks_ = std::vector<Word>((actors_ + 63) / 64), due_ = marks_;
  std::vector<Time> woken_at_ = std::vector<Time>(actors_, never);
  std::priority_queue<Word, std::vector<Word>, std::greater<>> alarms_;  // each is a tick, above a lane
  Time kernel_alarm_ = 0;
  // Of this epoch:
  std::vector<Token*> completed_;
  std::size_t asked_ = 0;
};

}  // namespace gfsim::providers
