#pragma once

#include "blocks/cache/lru_list.h"
#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Cache final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    if (!held_.empty()) push_held(now);
    if (held_.empty() && in_->can_pop(now)) take(now);
    if (fills_.connected)
      consume_tokens(fills_.reader(now), tokens, [&](Token* fill) { look_up(fill, never); });
  }

 private:
  void push_held(Turn& now) {
    for (auto out = out_.writer(now); !held_.empty() && out.ready();) out.push(held_.pop());
    if (held_.empty()) holding_->leave(now);
  }

  void take(Turn& now) {
    while (held_.size() < in_.rate && in_->can_pop(now)) {
      Token* token = in_->pop(now);
      const LruList::Outcome outcome = look_up(token, now);
      const Word age = outcome.fetched == never ? never : (now - outcome.fetched) / period();
      age_.set(token, std::min(age, age_.mask()));
      misses_.set(token, outcome.misses & misses_.mask());
      written_back_.set(token, outcome.written_back & written_back_.mask());
      held_.push(token);
      note(&WaitNotes::delays, now, token, now + period());
    }
    holding_->enter(now);
    now.again();
  }

  LruList::Outcome look_up(const Token* token, Time now) {
    LruList::Outcome outcome;
    const Word first = key_.get(token), keys = keys_.get(token), size = size_.get(token);
    const bool dirties = dirties_.get(token) != 0;
    for (Word i = 0; i < keys; ++i) list_.touch(first + i, size, dirties, dirties ? never : now, outcome);
    return outcome;
  }

  Port<B, "in"> in_{site};
  Port<B, "fills"> fills_{site};
  Port<B, "out"> out_{site};
  Bits<B, "key"> key_{site};
  Bits<B, "keys"> keys_{site};
  Bits<B, "size"> size_{site};
  Bits<B, "dirties"> dirties_{site};
  Bits<B, "misses"> misses_{site};
  Bits<B, "written_back"> written_back_{site};
  Bits<B, "age"> age_{site};
  Gauge* holding_ = site.gauges("held");

  LruList list_{Number<B, "entries">(site), site.constant("capacity")};
  TokenList held_;
};

}  // namespace gfsim::providers
