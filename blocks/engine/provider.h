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
    marked_.for_each_bank([&](std::size_t bank, Word& marks) {
      Lanes& lanes = banks_[bank];
      lanes.ringing |= std::exchange(lanes.alarm_at(now), 0);
      while (lanes.ringing != 0 && finish(now, bank, completed)) lanes.ringing &= lanes.ringing - 1;
      marked_.for_each_of(marks & ~lanes.busy, [&](std::size_t bit) {
        const auto in = in_[bank * 64 + bit];
        if (!in.can_pop(now)) return;
        start(now, bank, bit, in.pop(now));
        marks ^= Word{in.empty()} << bit;
      });
    });
  }

 private:
  struct Job {
    Token* token = nullptr;
    Time end = 0;
  };
  // A bit for each lane of a bank. An alarm may ring a whole number of turns early, and is then set again.
  struct Lanes {
    Word& alarm_at(Time time) { return alarms[time % alarms.size()]; }

    Word busy = 0, ringing = 0;
    std::array<Word, 64> alarms{};
  };

  // Attends to the bank's first alarm that is ringing. Returns false if it has to ring on.
  bool finish(Turn& now, std::size_t bank, std::size_t& completed) {
    Lanes& lanes = banks_[bank];
    const std::size_t bit = lowest_bit(lanes.ringing), lane = bank * 64 + bit;
    const Job& job = jobs_[lane];
    if (job.end > now) [[unlikely]] {
      lanes.alarm_at(job.end) |= Word{1} << bit;
      return true;
    }
    if (completed == out_.rate) [[unlikely]] {
      now.again();
      return false;
    }
    if (!out_->can_push(now)) return false;
    lanes.busy ^= Word{1} << bit;
    out_->push(now, job.token);
    busy_[lane].leave(now);
    ++completed;
    return true;
  }

  void start(Turn& now, std::size_t bank, std::size_t bit, Token* token) {
    const Time end = now + memo_.get(token, [this, token] { return price_of(token); });
    jobs_[bank * 64 + bit] = {token, end};
    banks_[bank].busy |= Word{1} << bit;
    banks_[bank].alarm_at(end) |= Word{1} << bit;
    wake_at(now, end);
    busy_[bank * 64 + bit].enter(now);
    note(&WaitNotes::serves, now, token, busy_[bank * 64 + bit], end);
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
  PerElement<B, "in", Job> jobs_{site};
  PerElement<B, "in", Lanes, ".banks"> banks_{site};
};

}  // namespace gfsim::providers
