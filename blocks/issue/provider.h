#pragma once

#include "blocks/issue/scoreboard.h"

namespace gfsim::providers {

template <class B>
class Issue final : public Block {
 public:
  explicit Issue(const Site& site) : Block(site) {
    const std::vector<SimQueue*> in = site.queues("in"), out = site.queues("out");
    Gauge* windows = site.gauges("window");
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
      lanes_[i].in = in[i];
      lanes_[i].out = out[i];
      lanes_[i].window = &windows[i];
    }
  }

  void work(Time now) override {
    bool more = false;
    for (std::size_t port = 0; port < wakeup_.count; ++port) {
      SimQueue& wakeup = wakeup_[port];
      for (std::size_t n = 0; n < wakeup_.rate && wakeup.can_pop(now); ++n) broadcast(wakeup.pop(now));
      more |= wakeup.can_pop(now);
    }
    // Here one lane's admission changes what another's window sees, so all admit first.
    if (reuse_ == cleared_on_admission) {
      marked_.visit([&](std::size_t lane) {
        admit(now, lanes_[lane]);
        return true;
      });
    }
    marked_.visit([&](std::size_t lane) { return advance(now, lane, more); });
    again(now, more);
  }

 private:
  enum Reuse : std::uint8_t { no_reuse, by_generation, cleared_on_admission };

  struct Lane {
    SimQueue *in, *out;
    Gauge* window;
    TokenList admitted, ready;
    std::size_t in_window = 0;
  };

  Word tag_mask() const { return reuse_ == by_generation ? needs_.mask() >> 1 : needs_.mask(); }
  Word tag_generation(Word tag) const { return tag > tag_mask() ? 1 : 0; }
  // On the scoreboard, tickets follow tags. The top bit of a ticket is its generation.
  std::size_t ticket_id(Word ticket) const { return tag_mask() + 1 + (ticket & (ticket_.mask() >> 1)); }
  Word ticket_generation(Word ticket) const { return ticket >> (ticket_.width - 1) & 1; }

  void broadcast(Token* token) {
    const auto make_ready = [&](Token* waiter) {
      lanes_[waiter->lane].ready.insert_in_order(waiter);
      marked_.mark(waiter->lane);
    };
    provides_.for_each(token, [&](Word tag, std::size_t) {
      board_.announce(tag & tag_mask(), tag_generation(tag), make_ready);
    });
    if (ticket_.count != 0) {
      const Word ticket = ticket_.get(token);
      board_.announce(ticket_id(ticket), ticket_generation(ticket), make_ready);
    }
    tokens.release(token);
  }

  void admit(Time now, Lane& lane) {
    const std::size_t width = std::min<std::size_t>(in_rate_, width_);
    for (std::size_t n = 0; n < width && lane.in->can_pop(now) && lane.admitted.size() < staging_; ++n) {
      Token* token = lane.in->pop(now);
      if (reuse_ == cleared_on_admission)
        provides_.for_each(token, [&](Word tag, std::size_t) { board_.retract(tag); });
      lane.admitted.push(token);
    }
  }

  bool can_enter(const Lane& lane) const { return !lane.admitted.empty() && lane.in_window < entries_; }

  void enter(Time now, std::size_t index) {
    Lane& lane = lanes_[index];
    Token* token = lane.admitted.pop();
    token->order = lane.window->entered();
    token->lane = static_cast<std::uint32_t>(index);
    token->pending = 0;
    needs_.for_each(
        token, [&](Word tag, std::size_t) { board_.await(tag & tag_mask(), tag_generation(tag), token); });
    for (std::size_t base = 0; base < after_.count; base += 64) {
      Word distances =
          token->words()[(after_.offset + base) / 64] >> (after_.offset % 64) & low_bits(after_.count - base);
      for (; distances != 0; distances &= distances - 1) {
        const Word producer =
            ticket_.get(token) - (base + static_cast<Word>(std::countr_zero(distances)) + 1);
        board_.await(ticket_id(producer), ticket_generation(producer), token);
      }
    }
    if (token->pending == 0) lane.ready.push(token);
    ++lane.in_window;
    lane.window->enter(now);
  }

  // Returns whether the lane needs another visit even if nothing is pushed to it or woken in it.
  bool advance(Time now, std::size_t index, bool& more) {
    Lane& lane = lanes_[index];
    if (reuse_ != cleared_on_admission) admit(now, lane);
    for (std::size_t n = 0; n < width_ && can_enter(lane); ++n) enter(now, index);
    for (std::size_t n = 0; n < width_ && can_issue(now, lane); ++n) {
      lane.out->push(now, lane.ready.pop());
      --lane.in_window;
      lane.window->leave(now);
    }
    const bool has_input = !lane.in->empty() && lane.admitted.size() < staging_;
    if ((has_input && lane.in->can_pop(now)) || can_enter(lane) || can_issue(now, lane)) return more = true;
    return has_input || (!lane.ready.empty() && !lane.out->full());
  }

  static bool can_issue(Time now, Lane& lane) { return !lane.ready.empty() && lane.out->can_push(now); }

  Ports<B, "wakeup"> wakeup_{site};
  MarkedLanes<B, "in"> marked_{site, "out"};
  Number<B, "in", ".rate"> in_rate_{site};
  Number<B, "out", ".rate"> width_{site};
  Number<B, "entries"> entries_{site};
  Number<B, "staging"> staging_{site};
  Number<B, "reuse"> reuse_{site};
  Bits<B, "needs"> needs_{site};
  Bits<B, "provides"> provides_{site};
  Bits<B, "after"> after_{site};
  Bits<B, "ticket"> ticket_{site};

  std::vector<Lane> lanes_ = std::vector<Lane>(site.number("in.count"));
  Scoreboard board_{ticket_id(~Word{0}) + 1};
};

}  // namespace gfsim::providers
