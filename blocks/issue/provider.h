#pragma once

#include "blocks/issue/scoreboard.h"
#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Issue final : public Block {
 public:
  explicit Issue(const Site& site) : Block(site) {
    Gauge* windows = site.gauges("window");
    for (std::size_t i = 0; i < in_.count; ++i) lanes_[i].window = &windows[i];
  }

  void work(Turn& now) {
    for (std::size_t port = 0; port < wakeup_.count; ++port) {
      now.again(
          consume_tokens(now, wakeup_[port], tokens, [&](const Token* token) { broadcast(now, token); }));
    }
    // Here one lane's admission changes what another's window sees, so all admit first.
    if (reuse_ == cleared_on_admission) {
      marked_.take([&](std::size_t lane) {
        admit(now, lane);
        marked_.mark(lane);
      });
    }
    marked_.take([&](std::size_t lane) { advance(now, lane); });
  }

 private:
  enum Reuse : std::uint8_t { no_reuse, by_generation, cleared_on_admission };

  struct Lane {
    Gauge* window;
    TokenList admitted, ready;
    std::size_t in_window = 0;
  };

  Word tag_mask() const { return reuse_ == by_generation ? needs_.mask() >> 1 : needs_.mask(); }
  Word tag_generation(Word tag) const { return tag > tag_mask() ? 1 : 0; }
  // On the scoreboard, tickets follow tags. The top bit of a ticket is its generation.
  std::size_t ticket_id(Word ticket) const { return tag_mask() + 1 + (ticket & (ticket_.mask() >> 1)); }
  Word ticket_generation(Word ticket) const { return ticket >> (ticket_.width - 1) & 1; }

  void broadcast(Time now, const Token* token) {
    const auto make_ready = [&](Token* waiter) {
      lanes_[waiter->lane].ready.insert_in_order(waiter);
      marked_.mark(waiter->lane);
      note(&WaitNotes::wakes, now, waiter, token);
    };
    provides_.for_each(token, [&](Word tag, std::size_t) {
      board_.announce(tag & tag_mask(), tag_generation(tag), make_ready);
    });
    if (ticket_.count != 0) {
      const Word ticket = ticket_.get(token);
      board_.announce(ticket_id(ticket), ticket_generation(ticket), make_ready);
    }
  }

  void admit(Turn& now, std::size_t index) {
    Lane& lane = lanes_[index];
    const auto in = in_[index];
    const std::size_t width = std::min<std::size_t>(in_.rate, out_.rate);
    std::size_t n = 0;
    do {
      if (!in.can_pop(now) || lane.admitted.size() == staging_) return;
      Token* token = in.pop(now);
      note(&WaitNotes::takes, now, token, index);
      if (reuse_ == cleared_on_admission)
        provides_.for_each(token, [&](Word tag, std::size_t) { board_.retract(tag); });
      lane.admitted.push(token);
    } while (++n < width);
  }

  bool can_enter(const Lane& lane) const { return !lane.admitted.empty() && lane.in_window < entries_; }

  void enter(Time now, std::size_t index) {
    Lane& lane = lanes_[index];
    Token* token = lane.admitted.pop();
    note(&WaitNotes::moves, now, token);
    note(&WaitNotes::frees, now, token, index);
    token->order = lane.window->entered();
    token->lane = static_cast<std::uint32_t>(index);
    token->pending = 0;
    needs_.for_each(
        token, [&](Word tag, std::size_t) { board_.await(tag & tag_mask(), tag_generation(tag), token); });
    after_.for_each_one(token, [&](std::size_t back) {
      const Word producer = ticket_.get(token) - (back + 1);
      board_.await(ticket_id(producer), ticket_generation(producer), token);
    });
    if (token->pending == 0) lane.ready.push(token);
    ++lane.in_window;
    lane.window->enter(now);
  }

  void advance(Turn& now, std::size_t index) {
    Lane& lane = lanes_[index];
    const auto in = in_[index];
    const auto out = out_[index];
    if (reuse_ != cleared_on_admission) admit(now, index);
    for (std::size_t n = 0; can_enter(lane);) {
      enter(now, index);
      if (++n == out_.rate) break;
    }
    for (std::size_t n = 0; !lane.ready.empty() && out.can_push(now);) {
      out.push(now, lane.ready.pop());
      --lane.in_window;
      lane.window->leave(now);
      if (++n == out_.rate) break;
    }
    // A lane stays marked if it can move in the next cycle, or if what it waits for is on its way already.
    const bool can_admit = lane.admitted.size() < staging_, has_ready = !lane.ready.empty();
    if (can_enter(lane) || (can_admit && in.can_pop(now)) || (has_ready && out.can_push(now))) {
      now.again();
      marked_.mark(index);
    } else if ((can_admit && in.arriving(now)) || (has_ready && out.freeing(now))) {
      marked_.mark(index);
    }
  }

  Ports<B, "in"> in_{site};
  Ports<B, "wakeup"> wakeup_{site};
  Ports<B, "out"> out_{site};
  MarkedLanes<B, "in"> marked_{site, "out"};
  Number<B, "entries"> entries_{site};
  Number<B, "staging"> staging_{site};
  Number<B, "reuse"> reuse_{site};
  Bits<B, "needs"> needs_{site};
  Bits<B, "provides"> provides_{site};
  Bits<B, "after"> after_{site};
  Bits<B, "ticket"> ticket_{site};

  PerElement<B, "in", Lane> lanes_{site};
  Scoreboard board_{ticket_id(~Word{0}) + 1};
};

}  // namespace gfsim::providers
