#pragma once

#include <queue>

#include "blocks/engine/price_memo.h"
#include "sim/kernel/lane_timers.h"
#include "sim/kernel/ports.h"

namespace gfsim::providers {

template <class B>
class Engine final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    auto out = out_.writer(now);
    if (is_pipelined_) {
      for (; !in_flight_.empty() && in_flight_.top().end <= now && out.ready(); in_flight_.pop()) {
        out.push(in_flight_.top().token);
        in_flight_gauge_->leave(now);
      }
    }
    timers_.finish_due(now, [&](std::size_t lane) { return finish(now, lane, out); });
    if (lanes_ > 1 && in_.count == 1) {
      start_on_any_lane(now);
    } else {
      start_on_own_lanes(now);
    }
  }

 private:
  struct Job {
    Token* token = nullptr;
    Time latency = 0;
  };
  struct Flight {
    bool operator>(const Flight& other) const {
      return std::tie(end, number) > std::tie(other.end, other.number);
    }
    Time end;
    std::uint64_t number;
    Token* token;
  };

  bool finish(Turn& now, std::size_t lane, auto& out) {
    const Job& job = jobs_[lane];
    const bool flies = is_pipelined_ && job.latency != 0;
    if (flies ? in_flight_.size() == most_in_flight_ : !out.ready()) return false;
    flies ? take_off(now, job) : out.push(job.token);
    busy_[lane].leave(now);
    if (flies) note(&WaitNotes::delays, now, job.token, now + job.latency);
    return true;
  }

  void take_off(Time now, const Job& job) {
    in_flight_.push({now + job.latency, in_flight_gauge_->entered(), job.token});
    wake_at(now, now + job.latency);
    note(&WaitNotes::moves, now, job.token);
    in_flight_gauge_->enter(now);
  }

  void start_on_any_lane(Turn& now) {
    auto in = in_.reader(now, 0);
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      if (timers_.is_busy(lane)) continue;
      if (!in.ready()) return;
      start(now, lane, in.pop());
    }
  }

  // A lane stays marked while its input holds a token.
  void start_on_own_lanes(Turn& now) {
    marked_.for_each_bank([&](std::size_t bank, Word& marks) {
      marked_.for_each_of(marks & ~timers_.busy_lanes(bank), [&](std::size_t bit) {
        const auto in = in_[bank * 64 + bit];
        if (!in.can_pop(now)) return;
        start(now, bank * 64 + bit, in.pop(now));
        marks ^= Word{in.empty()} << bit;
      });
    });
  }

  void start(Time now, std::size_t lane, Token* token) {
    const Time end = now + memo_.get(token, [this, token] { return price_of(token); });
    jobs_[lane].token = token;
    if (is_pipelined_) jobs_[lane].latency = ticks(latency_(token));
    timers_.start(*this, now, lane, end);
    busy_[lane].enter(now);
    note(&WaitNotes::serves, now, token, busy_[lane], end);
  }

  [[gnu::noinline]] Time price_of(const Token* token) { return ticks(std::max<Word>(price_(token), 1)); }

  // As `not_known` is the largest number, each of these is known only if both of its parts are.
  static constexpr std::uint64_t known_lanes = std::max(B::number("in", ".count"), B::number("lanes", ""));
  static constexpr std::uint64_t known_banks =
      std::max(B::number("in", ".banks"),
               B::number("lanes", "") == not_known ? not_known : (B::number("lanes", "") + 63) / 64);

  Ports<B, "in"> in_{site};
  MarkedLanes<B, "in"> marked_{site};
  Port<B, "out"> out_{site};
  Number<B, "lanes"> lanes_{site};
  Number<B, "in_flight"> most_in_flight_{site};
  Number<B, "latency", ".count"> is_pipelined_{site};
  Formula<B, "price"> price_{site};
  Formula<B, "latency"> latency_{site};
  Gauge* busy_ = site.gauges("busy");
  Gauge* in_flight_gauge_ = site.gauges("in_flight");

  PriceMemo memo_{site.expression("price")};
  Items<Job, known_lanes> jobs_{std::max<std::size_t>(in_.count, lanes_)};
  LaneTimers<known_lanes, known_banks> timers_{std::max<std::size_t>(in_.count, lanes_)};
  std::priority_queue<Flight, std::vector<Flight>, std::greater<>> in_flight_;
};

}  // namespace gfsim::providers
