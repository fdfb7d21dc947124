#pragma once

#include <bitset>
#include <unordered_map>

#include "sim/kernel/lane_timers.h"
#include "sim/kernel/ports.h"

namespace gfsim::providers {

template <class B>
class Schedule final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    timers_.finish_due(now, [&](std::size_t resource) { return finish(now, resource); });
    for (auto out = out_.writer(now); !done_.empty() && out.ready();) {
      out.push(done_.pop());
      window_.leave(now);
    }
    for (auto in = in_.reader(now); window_.level() < entries_ && in.ready();) enter(now, in.pop());
    for (std::size_t resource = 0; resource < resource_count_; ++resource) {
      if (!resources_[resource].ready.empty() && !timers_.is_busy(resource)) start(now, resource);
    }
  }

 private:
  static constexpr std::size_t remembered_keys = 1U << 16;

  struct Resource {
    TokenList ready;  // oldest first
    Token* serving = nullptr;
  };
  struct Key {
    std::size_t unfinished = 0;
    TokenList waiters;
  };

  void enter(Time now, Token* token) {
    const Word resource = resource_.get(token), awaited = waits_for_.get(token), own = by_.get(token);
    if (resource >= resource_count_) refuse(now, "a token for a resource that does not exist", resource);
    token->order = window_.entered();
    window_.enter(now);
    const auto key = keys_.find(awaited);
    const bool is_pending =
        !seen_[awaited % remembered_keys] || (key != keys_.end() && key->second.unfinished > 0);
    const bool waits = waits_for_.count != 0 && awaited != (no_dependency_ & waits_for_.mask()) && is_pending;
    (waits ? keys_[awaited].waiters : resources_[resource].ready).push(token);
    ++keys_[own].unfinished;
    seen_[own % remembered_keys] = true;
  }

  void start(Time now, std::size_t resource) {
    Token* token = resources_[resource].serving = resources_[resource].ready.pop();
    const Time end = now + ticks(std::max<Word>(price_(token), 1));
    timers_.start(*this, now, resource, end);
    note(&WaitNotes::moves, now, token);
    busy_[resource].enter(now);
    note(&WaitNotes::serves, now, token, busy_[resource], end);
  }

  bool finish(Time now, std::size_t resource) {
    Token* token = resources_[resource].serving;
    note(&WaitNotes::moves, now, token);
    busy_[resource].leave(now);
    const auto key = keys_.find(by_.get(token));
    for (TokenList& waiters = key->second.waiters; !waiters.empty();) {
      Token* waiter = waiters.pop();
      resources_[resource_.get(waiter)].ready.insert_in_order(waiter);
      note(&WaitNotes::wakes, now, waiter, token);
    }
    if (--key->second.unfinished == 0) keys_.erase(key);
    done_.insert_in_order(token);
    return true;
  }

  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Number<B, "entries"> entries_{site};
  Number<B, "resources"> resource_count_{site};
  Number<B, "no_dependency"> no_dependency_{site};
  Bits<B, "by"> by_{site};
  Bits<B, "waits_for"> waits_for_{site};
  Bits<B, "resource"> resource_{site};
  Formula<B, "price"> price_{site};
  Gauge& window_ = *site.gauges("window");
  Gauge* busy_ = site.gauges("busy");

  PerElement<B, "resources", Resource, ""> resources_{site};
  LaneTimers<B::number("resources", "")> timers_{resource_count_};
  TokenList done_;
  std::unordered_map<Word, Key> keys_;  // of the unfinished tokens, and of those that are waited for
  std::bitset<remembered_keys> seen_;
};

}  // namespace gfsim::providers
