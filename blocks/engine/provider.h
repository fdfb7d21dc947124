#pragma once

#include "blocks/engine/price_memo.h"
#include "sim/ports.h"

namespace gfsim::providers {

template <class B>
class Engine final : public Block {
 public:
  using Block::Block;

  // A lane that is running its price needs no visit until its alarm, whatever is pushed to it.
  void work(Turn& now) {
    std::size_t completed = 0;
    marked_.take_words([&](std::size_t word, Word marks) {
      Alarms& alarms = alarms_[word];
      const Word ringing = std::exchange(alarms.by_tick[now % Alarms::ticks], 0);
      alarms.set ^= ringing;
      for_each_bit(ringing | (marks & ~alarms.set), [&](std::size_t bit) {
        const std::size_t index = word * 64 + bit;
        const Lane& lane = lanes_[index];
        if (lane.end <= now && !(finish(now, index, completed) && start(now, index))) return;
        alarms.by_tick[lane.end % Alarms::ticks] |= Word{1} << bit;
        alarms.set |= Word{1} << bit;
      });
    });
  }

 private:
  struct Lane {
    Token* token = nullptr;
    Time end = 0;
  };
  // Of 64 lanes. An alarm may ring a whole number of turns early, and is then set again.
  struct Alarms {
    static constexpr Time ticks = 64;
    std::array<Word, ticks> by_tick{};
    Word set = 0;
  };

  // Returns whether the lane is now idle.
  bool finish(Turn& now, std::size_t index, std::size_t& completed) {
    Lane& lane = lanes_[index];
    if (lane.token == nullptr) return true;
    if (completed == out_.rate || !out_->can_push(now)) [[unlikely]] {
      now.again(completed == out_.rate);
      marked_.mark(index);
      return false;
    }
    out_->push(now, std::exchange(lane.token, nullptr));
    busy_[index].leave(now);
    ++completed;
    return true;
  }

  // Returns whether there was a token to start.
  bool start(Turn& now, std::size_t index) {
    const auto in = in_[index];
    if (!in.can_pop(now)) {
      if (!in.empty()) marked_.mark(index);
      return false;
    }
    Token* token = in.pop(now);
    const Time end = now + memo_.get(token, [this, token] { return price_of(token); });
    lanes_[index] = {token, end};
    wake_at(now, end);
    busy_[index].enter(now);
    return true;
  }

  [[gnu::noinline]] Time price_of(const Token* token) {
    Word cycles = 0;
    price_(token, &cycles);
    return ticks(std::max<Word>(cycles, 1));
  }

  Ports<B, "in"> in_{site};
  MarkedLanes<B, "in"> marked_{site};
  Port<B, "out"> out_{site};
  Formula<B, "price"> price_{site};
  Gauge* busy_ = site.gauges("busy");

  PriceMemo memo_{site.expression("price")};
  PerElement<B, "in", Lane> lanes_{site};
  std::vector<Alarms> alarms_ = std::vector<Alarms>((in_.count + 63) / 64);
};

}  // namespace gfsim::providers
