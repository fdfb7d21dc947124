#pragma once

#include <utility>

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Source final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    if (hold_.connected) read_hold(now);
    if (held_) return;
    auto out = out_.writer(now);
    while (!feed_.backlog.empty() && is_time_for_next(now) && out.ready()) out.push(feed_.backlog.pop());
    if (feed_.starved()) interrupt();
  }

 private:
  void read_hold(Turn& now) {
    const auto obey = [&](const Token* token) { held_ = held_field_.get(token) != 0; };
    consume_tokens(hold_.reader(now), tokens, obey);
  }

  bool is_time_for_next(Time now) {
    const Word first_cycle = not_before_.get(feed_.backlog.front());
    if (first_cycle == 0) return true;
    const Time first = ticks(first_cycle);
    if (first > now && std::exchange(alarm_, first) != first) wake_at(now, first);
    if (first == now) note(&WaitNotes::held_back, now, feed_.backlog.front());
    return first <= now;
  }

  Port<B, "out"> out_{site};
  Port<B, "hold"> hold_{site};
  Bits<B, "not_before"> not_before_{site};
  Bits<B, "held"> held_field_{site};
  Feed& feed_ = site.feed();
  Time alarm_ = 0;
  bool held_ = false;
};

}  // namespace gfsim::providers
