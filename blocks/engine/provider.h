#pragma once

#include "blocks/engine/price_memo.h"
#include "sim/ports.h"

namespace gfsim::providers {

template <class B>
class Engine final : public Block {
 public:
  using Block::Block;

  // Only lanes that can move are visited. A lane stays marked while its input holds a token.
  void work(Turn& now) {
    std::size_t completed = 0;
    marked_.for_each_word([&](std::size_t word, Word& marks) {
      Bank& bank = banks_[word];
      bank.ringing |= std::exchange(bank.alarms[now % Bank::ticks], 0);
      while (bank.ringing != 0 && finish(now, word, completed)) bank.ringing &= bank.ringing - 1;
      for_each_bit(marks & ~bank.busy, [&](std::size_t bit) {
        const auto in = in_[word * 64 + bit];
        if (!in.can_pop(now)) return;
        start(now, word, bit, in.pop(now));
        marks ^= Word{in.empty()} << bit;
      });
    });
  }

 private:
  struct Lane {
    Token* token = nullptr;
    Time end = 0;
  };
  // A bit for each of 64 lanes. An alarm may ring a whole number of turns early, and is then set again.
  struct Bank {
    static constexpr Time ticks = 64;
    Word busy = 0, ringing = 0;
    std::array<Word, ticks> alarms{};
  };

  // Attends to the first alarm that is ringing. Returns false if it has to ring on.
  bool finish(Turn& now, std::size_t word, std::size_t& completed) {
    Bank& bank = banks_[word];
    const std::size_t bit = lowest_bit(bank.ringing), index = word * 64 + bit;
    const Lane& lane = lanes_[index];
    if (lane.end > now) [[unlikely]] {
      bank.alarms[lane.end % Bank::ticks] |= Word{1} << bit;
      return true;
    }
    if (completed == out_.rate) [[unlikely]] {
      now.again();
      return false;
    }
    if (!out_->can_push(now)) return false;
    bank.busy ^= Word{1} << bit;
    out_->push(now, lane.token);
    busy_[index].leave(now);
    ++completed;
    return true;
  }

  void start(Turn& now, std::size_t word, std::size_t bit, Token* token) {
    const Time end = now + memo_.get(token, [this, token] { return price_of(token); });
    lanes_[word * 64 + bit] = {token, end};
    banks_[word].busy |= Word{1} << bit;
    banks_[word].alarms[end % Bank::ticks] |= Word{1} << bit;
    wake_at(now, end);
    busy_[word * 64 + bit].enter(now);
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
  PerElement<B, "in", Bank, 64> banks_{site};
};

}  // namespace gfsim::providers
