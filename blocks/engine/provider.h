#pragma once

#include "blocks/engine/price_memo.h"

namespace gfsim::providers {

template <class B>
class Engine final : public Block {
 public:
  using Block::Block;

  // A lane stays marked while it is busy.
  void work(Time now) override {
    std::size_t completed = 0;
    marked_.visit([&](std::size_t index) {
      Lane& lane = lanes_[index];
      if (lane.end > now) return true;
      if (lane.token != nullptr) {
        again(now, completed == out_.rate);
        if (completed == out_.rate || !out_->can_push(now)) return true;
        out_->push(now, std::exchange(lane.token, nullptr));
        busy_[index].leave(now);
        ++completed;
      }
      SimQueue& in = in_[index];
      if (!in.can_pop(now)) return !in.empty();
      start(now, index, in.pop(now));
      return true;
    });
  }

 private:
  struct Lane {
    Token* token = nullptr;
    Time end = 0;
  };

  void start(Time now, std::size_t index, Token* token) {
    const Time end = now + memo_.get(token, [&] {
      Word cycles = 0;
      price_(token, &cycles);
      return ticks(std::max<Word>(cycles, 1));
    });
    lanes_[index] = {token, end};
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
};

}  // namespace gfsim::providers
