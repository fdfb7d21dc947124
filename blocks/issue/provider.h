#pragma once

#include <utility>

#include "blocks/issue/scoreboard.h"
#include "blocks/queue/moves.h"

namespace gfsim::providers {

inline constexpr std::uint64_t max_issue_width = 1U << 20;

template <class B>
class Issue final : public Block {
 public:
  explicit Issue(const Site& site) : Block(site) {
    Gauge* windows = site.gauges("window");
    for (std::size_t i = 0; i < in_.count; ++i) lanes_[i].window = &windows[i];
  }

  void work(Turn& now) {
    for (std::size_t port = 0; port < wakeup_.count; ++port)
      consume_tokens(wakeup_.reader(now, port), tokens, [&](const Token* token) { broadcast(now, token); });
    // Here one lane's admission changes what another's window sees, so all admit first.
    if (reuse_ == cleared_on_admission) {
      marked_.take([&](std::size_t lane) {
        admit(now, lane);
        marked_.mark(lane);
      });
    }
    if (width_ < max_issue_width && width_ < in_.count * out_.rate) return share_width(now);
    marked_.take([&](std::size_t lane) {
      fill_window(now, lane);
      issue(now, lane, out_.rate);
      look_ahead(now, lane);
    });
  }

 private:
  enum Reuse : std::uint8_t { no_reuse, by_generation, cleared_on_admission };
  enum Policy : std::uint8_t { oldest, in_order };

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
    auto in = in_.reader(now, index, out_.rate);
    while (lane.admitted.size() < staging_ && in.ready()) {
      Token* token = in.pop();
      note(&WaitNotes::takes, now, token, index);
      if (reuse_ == cleared_on_admission)
        provides_.for_each(token, [&](Word tag, std::size_t) { board_.retract(tag); });
      lane.admitted.push(token);
    }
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

  void fill_window(Turn& now, std::size_t index) {
    if (reuse_ != cleared_on_admission) admit(now, index);
    for (std::size_t n = 0; n < out_.rate && can_enter(lanes_[index]); ++n) enter(now, index);
  }

  bool can_issue(const Lane& lane) const {
    if (lane.ready.empty()) return false;
    return policy_ == oldest || lane.ready.front()->order == lane.window->entered() - lane.in_window;
  }

  // Returns how many it issued.
  std::size_t issue(Turn& now, std::size_t index, std::size_t most) {
    Lane& lane = lanes_[index];
    auto out = out_.writer(now, index, most);
    std::size_t issued = 0;
    for (; can_issue(lane) && out.ready(); ++issued) {
      out.push(lane.ready.pop());
      --lane.in_window;
      lane.window->leave(now);
    }
    return issued;
  }

  // Room that this turn made in the window or the FIFO is used in the next. A lane is visited again if it has
  // such a move to make, or if a token or room is on its way to it; otherwise its queues will mark it.
  void look_ahead(Turn& now, std::size_t index) {
    const Lane& lane = lanes_[index];
    const bool expects_token = lane.admitted.size() < staging_ && !in_[index].empty();
    now.again(can_enter(lane) || (expects_token && in_[index].can_pop(now)));
    if (can_enter(lane) || expects_token || (can_issue(lane) && !out_[index].full())) marked_.mark(index);
  }

  // The lanes take turns to be first, from the one after the last that issued.
  void share_width(Turn& now) {
    std::size_t left = width_;
    for (std::size_t n = 0, lane = first_lane_; n < in_.count; ++n) {
      const std::size_t next = lane + 1 == in_.count ? 0 : lane + 1;
      fill_window(now, lane);
      if (left == 0) {
        now.again(can_issue(lanes_[lane]));
      } else if (const std::size_t issued = issue(now, lane, left); issued > 0) {
        left -= issued;
        first_lane_ = next;
      }
      look_ahead(now, std::exchange(lane, next));
    }
  }

  Ports<B, "in"> in_{site};
  Ports<B, "wakeup"> wakeup_{site};
  Ports<B, "out"> out_{site};
  MarkedLanes<B, "in"> marked_{site, "out"};
  Number<B, "entries"> entries_{site};
  Number<B, "staging"> staging_{site};
  Number<B, "reuse"> reuse_{site};
  Number<B, "width"> width_{site};
  Number<B, "policy"> policy_{site};
  Bits<B, "needs"> needs_{site};
  Bits<B, "provides"> provides_{site};
  Bits<B, "after"> after_{site};
  Bits<B, "ticket"> ticket_{site};

  PerElement<B, "in", Lane> lanes_{site};
  Scoreboard board_{ticket_id(~Word{0}) + 1};
  std::size_t first_lane_ = 0;
};

}  // namespace gfsim::providers
