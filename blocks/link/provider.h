#pragma once

#include <utility>

#include "sim/kernel/ports.h"

namespace gfsim::providers {

template <class B>
class Link final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    auto out = out_.writer(now);
    while (!waiting_.empty() && waiting_.front()->order <= now && out.ready()) {
      out.push(waiting_.pop());
      level_->leave(now);
    }
    for (auto in = in_.reader(now); in.ready();) {
      const Word bytes = bytes_.get(in.front());
      if (bytes == 0 ? !out.ready() : waiting_.size() == entries_) break;
      bytes == 0 ? out.push(in.pop()) : admit(now, in.pop(), bytes);
    }
    if (waiting_.empty()) return;
    const Time next = waiting_.front()->order;
    if (next > now && std::exchange(alarm_, next) != next) wake_at(now, next);
  }

 private:
  // A token's `order` is the tick at which its bytes are through.
  void admit(Time now, Token* token, Word bytes) {
    if (open_cycle_ < now) {
      open_cycle_ = now;
      used_ = 0;
    }
    used_ += bytes;
    open_cycle_ = std::min(open_cycle_ + ticks(used_ / bytes_per_cycle_), time_limit);
    used_ %= bytes_per_cycle_;
    token->order = open_cycle_ + (used_ == 0 ? 0 : period());
    waiting_.push(token);
    level_->enter(now);
    note(&WaitNotes::delays, now, token, token->order);
  }

  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Bits<B, "bytes"> bytes_{site};
  Number<B, "entries"> entries_{site};
  Word bytes_per_cycle_ = site.constant("bytes_per_cycle");
  Gauge* level_ = site.gauges("waiting");

  TokenList waiting_;
  Time open_cycle_ = 0;  // the first that can take more bytes
  Word used_ = 0;        // bytes of that cycle
  Time alarm_ = 0;
};

}  // namespace gfsim::providers
