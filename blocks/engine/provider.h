#pragma once

#include "blocks/engine/price_memo.h"

namespace gfsim::providers {

template <class B>
class Engine final : public Block {
 public:
  using Block::Block;

  void work(Time now) override {
    if (now >= first_end_) mark_finished(now);
    std::size_t completed = 0;
    marked_.visit([&](std::size_t index) {
      Lane& lane = lanes_[index];
      if (lane.end != never) return false;
      if (lane.token != nullptr) {
        again(now, completed == out_.rate);
        if (completed == out_.rate || !out_->can_push(now)) return true;
        out_->push(now, std::exchange(lane.token, nullptr));
        busy_[index].leave(now);
        ++completed;
      }
      if (!in_[index].can_pop(now)) return !in_[index].empty();
      start(now, index);
      return false;
    });
  }

 private:
  struct Lane {
    Token* token = nullptr;
    Time end = never;  // once the price has run, or if the lane is idle
  };

  void mark_finished(Time now) {
    Time first_end = never;
    for (std::size_t index = 0; index < in_.count; ++index) {
      const bool finished = lanes_[index].end <= now;
      marked_.mark(index, finished);
      lanes_[index].end |= -Time{finished};
      first_end = std::min(first_end, lanes_[index].end);
    }
    first_end_ = first_end;
  }

  void start(Time now, std::size_t index) {
    Token* token = in_[index].pop(now);
    const Time end = now + memo_.get(token, [&] {
      Word cycles = 0;
      price_(token, &cycles);
      return ticks(std::max<Word>(cycles, 1));
    });
    lanes_[index] = {token, end};
    first_end_ = std::min(first_end_, end);
    wake_at(now, end);
    busy_[index].enter(now);
  }

  Ports<B, "in"> in_{site};
  MarkedLanes<B, "in"> marked_{site};
  Port<B, "out"> out_{site};
  Formula<B, "price"> price_{site};
  Gauge* busy_ = site.gauges("busy");

  PriceMemo memo_{site.expression("price")};
  std::vector<Lane> lanes_ = std::vector<Lane>(in_.count);
  Time first_end_ = never;
};

}  // namespace gfsim::providers
