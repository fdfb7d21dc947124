#include "sim/waits/event_log.h"

#include <algorithm>

namespace gfsim {
namespace {

constexpr std::size_t least_events_to_tidy = 1U << 13;

Wait wait_at(Wait::Kind kind, std::size_t subject) {
  return {kind, static_cast<std::uint32_t>(subject) & 0x3ffffU};
}

}  // namespace

struct EventLog::QueueEnd {
  std::uint32_t queue = 0;
  std::uint64_t rate = 1, in_epoch = 0;
  Time period = 1, time = never;
  EventId last = 0;
};

struct EventLog::QueueHistory {
  QueueEnd pushes, pops;
  std::size_t producer, consumer;
  Time latency, refill;
  // For each slot, the pop that freed it last.
  std::vector<EventId> freed_by;
  std::size_t next_push = 0, next_pop = 0;
};

struct EventLog::GaugeHistory final : LevelTap {
  GaugeHistory(EventLog& log, std::size_t index)
      : log(log), index(index), node(log.machine_.graph().gauges[index]) {}
  void change(Time now, std::uint64_t entered, std::uint64_t left) override {
    log.change(*this, now, entered, left);
  }

  EventLog& log;
  std::size_t index;
  const GaugeNode& node;
  std::uint64_t level = 0;
  EventId freed_by = 0;
  Time freed_at = never;
  bool was_full = false, waited_on = false;
};

class EventLog::BlockNotes final : public WaitNotes {
 public:
  BlockNotes(EventLog& log, std::size_t block) : log_(log), block_(block) {}

  void serves(Time now, Token* token, const Gauge& lane, Time end) override {
    const auto gauge = static_cast<std::size_t>(&lane - &log_.machine_.gauge(0));
    extend(now, token, end, wait_at(Wait::Kind::service, gauge));
    log_.listener_.served(log_.events_[token->event].token, gauge, now, end);
  }

  void delays(Time now, Token* token, Time end) override {
    extend(now, token, end, wait_at(Wait::Kind::delay, block_));
  }

  void held_back(Time now, Token* token) override {
    log_.offer(touch(now, token), 0, wait_at(Wait::Kind::not_before, block_), Claim::certain);
  }

  void wakes(Time now, Token* waiter, const Token* by) override {
    const EventId event = touch(now, waiter);
    log_.offer(event, by->event, wait_at(Wait::Kind::wakeup, block_), Claim::certain);
    log_.listener_.woken(log_.events_[event].token, log_.events_[by->event].token);
  }

  void because(Time /*now*/, Token* token, Word reason) override {
    Wait& wait = log_.events_[token->event].wait;
    using enum Wait::Kind;
    if (wait.kind == service || wait.kind == delay || wait.kind == place)
      wait.reason = reason < 64 ? reason & 63U : 0;
  }

  void moves(Time now, Token* token) override { touch(now, token); }

  void frees(Time /*now*/, const Token* token, Word place) override { freed_by[place] = token->event; }

  void frees_from(Time /*now*/, const Token* token, Word place, Time usable) override {
    const Word id = log_.events_[token->event].token;
    freed_by[place] = log_.add({usable, id, log_.touched_.back(), wait_at(Wait::Kind::delay, block_)});
  }

  void takes(Time now, Token* token, Word place) override {
    const EventId event = touch(now, token);
    if (!log_.events_[event].is_open) return;
    const auto freed = freed_by.find(place);
    if (freed == freed_by.end()) return;
    // A block may use what it freed only in its next epoch.
    const Time freed_at = log_.events_[freed->second].time;
    if (freed_at <= now && now - freed_at <= log_.machine_.graph().blocks[block_].period)
      log_.offer(event, freed->second, wait_at(Wait::Kind::place, block_), Claim::certain);
  }

  std::unordered_map<Word, EventId> freed_by;

 private:
  EventId touch(Time now, Token* token) {
    log_.begin_turn(block_, now);
    return log_.event_now(token);
  }

  void extend(Time now, Token* token, Time end, Wait wait) {
    log_.begin_turn(block_, now);
    if (log_.events_[token->event].time < now) log_.event_now(token);
    const Event& last = log_.events_[token->event];
    if (end > last.time) token->event = log_.add({end, last.token, token->event, wait});
  }

  EventLog& log_;
  std::size_t block_;
};

EventLog::EventLog(Machine& machine, Listener& listener)
    : machine_(machine), listener_(listener), events_(1), tidy_at_(least_events_to_tidy) {
  const Graph& graph = machine.graph();
  if (std::max(graph.queues.size(), graph.gauges.size()) >> 18 != 0)
    throw Error("a run is recorded only on a graph of fewer than 262,144 queues and as many gauges");
  for (std::size_t block = 0; block < graph.blocks.size(); ++block)
    machine.note_waits(block, *blocks_.emplace_back(std::make_unique<BlockNotes>(*this, block)));
  for (std::size_t gauge = 0; gauge < graph.gauges.size(); ++gauge)
    machine.gauge(gauge).tap(*gauges_.emplace_back(std::make_unique<GaugeHistory>(*this, gauge)));
  for (const QueueNode& node : graph.queues) {
    const QueueEnd end{static_cast<std::uint32_t>(queues_.size()), node.shape.rate, 0, node.period};
    QueueHistory* queue =
        queues_
            .emplace_back(std::make_unique<QueueHistory>(
                QueueHistory{end, end, node.producer, node.consumer, node.shape.latency * node.period,
                             node.shape.refill ? 0 : node.period, std::vector<EventId>(node.shape.depth)}))
            .get();
    machine.watch(end.queue, Transfer::push,
                  [this, queue](Time now, const Word* token) { push(*queue, now, Token::of(token)); });
    machine.watch(end.queue, Transfer::pop,
                  [this, queue](Time now, const Word* token) { pop(*queue, now, Token::of(token)); });
  }
}

EventLog::~EventLog() = default;

void EventLog::introduce(const Word* appended, Word id, EventId after) {
  Token::of(appended)->event = add({events_[after].time, id, after});
}

inline EventId EventLog::add(const Event& event) {
  if (events_.size() > UINT32_MAX) [[unlikely]] {
    throw Error("the run has more events than can be recorded; explain a shorter one");
  }
  events_.push_back(event);
  return static_cast<EventId>(events_.size() - 1);
}

inline void EventLog::begin_turn(std::size_t block, Time now) {
  if (block == block_ && now == now_) return;
  if (!open_.empty()) end_turn();
  touched_.clear();
  first_part_ = 0;
  block_ = static_cast<std::uint32_t>(block);
  now_ = now;
}

// An event only ever takes a settled one as its cause, so the notes cannot form a loop.
void EventLog::end_turn() {
  for (const OpenEvent& open : open_) {
    Event& event = events_[open.event];
    if (!event.is_open) continue;
    const bool has_candidate = open.claim != Claim::none && !events_[open.candidate].is_open;
    const auto came_now = [&](EventId other) {
      return !events_[other].is_open && events_[other].time == now_;
    };
    const auto other =
        has_candidate && open.claim > Claim::gap ? touched_.end() : std::ranges::find_if(touched_, came_now);
    if (other != touched_.end()) {
      event.cause = *other;
      event.wait = wait_at(Wait::Kind::place, block_);
    } else if (has_candidate) {
      event.cause = open.candidate;
      event.wait = open.wait;
    }
    if (event.wait.kind == Wait::Kind::gauge_full) gauges_[event.wait.subject]->waited_on = true;
    event.is_open = false;
  }
  open_.clear();
}

// The token's event in this tick. It is settled if the token was not ready any earlier.
inline EventId EventLog::event_now(Token* token) {
  if (const Event& last = events_[token->event]; last.time < now_) {
    const auto waited = static_cast<std::uint32_t>(std::min<Time>(now_ - last.time, UINT32_MAX));
    token->event = add({now_, last.token, token->event, wait_at(Wait::Kind::turn, block_), waited, true});
    open_.push_back({token->event, 0, {}, Claim::none});
  }
  touched_.push_back(token->event);
  return token->event;
}

inline void EventLog::offer(EventId event, EventId cause, Wait wait, Claim claim) {
  Event& waiter = events_[event];
  if (!waiter.is_open || cause == event || events_[cause].time > now_) return;
  if (claim == Claim::certain && !events_[cause].is_open) {
    waiter.cause = cause;
    waiter.wait = wait;
    waiter.is_open = false;
    if (wait.kind == Wait::Kind::gauge_full) gauges_[wait.subject]->waited_on = true;
    return;
  }
  OpenEvent& open =
      *std::find_if(open_.rbegin(), open_.rend(), [&](auto& each) { return each.event == event; });
  if (claim > open.claim) open = {event, cause, wait, claim};
}

inline void EventLog::offer_order(EventId event, QueueEnd& end) {
  const bool same_epoch = end.time == now_;
  if (events_[event].is_open && end.time != never) {
    const Wait rate = wait_at(Wait::Kind::queue_rate, end.queue);
    if (same_epoch) {
      offer(event, end.last, rate, Claim::order);
    } else if (end.time + end.period == now_) {
      offer(event, end.last, rate, end.in_epoch == end.rate ? Claim::order : Claim::width);
    } else if (end.time > now_ - events_[event].waited) {
      offer(event, end.last, wait_at(Wait::Kind::turn, block_), Claim::gap);
    }
  }
  end.in_epoch = same_epoch ? end.in_epoch + 1 : 1;
  end.time = now_;
  last_transfer_ = end.last = event;
}

void EventLog::pop(QueueHistory& queue, Time now, Token* token) {
  begin_turn(queue.consumer, now);
  const EventId event = event_now(token);
  offer_order(event, queue.pops);
  queue.freed_by[queue.next_pop] = event;
  if (++queue.next_pop == queue.freed_by.size()) queue.next_pop = 0;
  if (first_part_ == 0) first_part_ = event;
}

void EventLog::push(QueueHistory& queue, Time now, Token* token) {
  begin_turn(queue.producer, now);
  if (token->event == 0) {
    // The block made it, of what came in this turn or else of what came last.
    token->event = first_part_ != 0 ? first_part_ : touched_.empty() ? queue.pushes.last : touched_.front();
    if (const Event made = events_[token->event]; made.is_open) {
      token->event = add({now, made.token, made.cause, made.wait, made.waited, true});
      open_.push_back({token->event, 0, {}, Claim::none});
    }
  }
  first_part_ = 0;
  const EventId event = event_now(token);
  if (events_[event].is_open) {
    if (const EventId freed = queue.freed_by[queue.next_push];
        freed != 0 && events_[freed].time + queue.refill == now)
      offer(event, freed, wait_at(Wait::Kind::queue_full, queue.pushes.queue), Claim::certain);
  }
  offer_order(event, queue.pushes);
  if (++queue.next_push == queue.freed_by.size()) queue.next_push = 0;
  if (queue.latency > 0)
    token->event = add({now + queue.latency, events_[event].token, event,
                        wait_at(Wait::Kind::queue_latency, queue.pushes.queue)});
}

// A block changes a gauge just after the transfers of the tokens that enter or leave it.
void EventLog::change(GaugeHistory& gauge, Time now, std::uint64_t entered, std::uint64_t left) {
  begin_turn(gauge.node.block, now);
  if (left > 0 && !touched_.empty()) {
    if (gauge.freed_at != now) gauge.was_full = gauge.level >= gauge.node.capacity;
    gauge.freed_by = touched_.back();
    gauge.freed_at = now;
  }
  if (entered > 0 && !open_.empty() && gauge.freed_at <= now &&
      now - gauge.freed_at <= machine_.graph().blocks[block_].period) {
    // One token may take several places, and then those before it in this turn are settled already.
    const std::size_t first = touched_.size() - std::min<std::size_t>(entered, touched_.size());
    const Claim claim = gauge.was_full ? Claim::certain : Claim::coincidence;
    for (std::size_t i = first; i < touched_.size(); ++i)
      offer(touched_[i], gauge.freed_by, wait_at(Wait::Kind::gauge_full, gauge.index), claim);
  }
  gauge.level += entered - left;
}

EventId EventLog::last_transfer() {
  end_turn();
  return last_transfer_;
}

bool EventLog::waited_on(std::size_t gauge) const { return gauges_[gauge]->waited_on; }

void EventLog::for_each_root(auto&& visit) {
  machine_.for_each_token([&](Token& token) { visit(token.event); });
  for (const auto& queue : queues_) {
    visit(queue->pushes.last);
    visit(queue->pops.last);
    for (EventId& freed : queue->freed_by) visit(freed);
  }
  for (const auto& gauge : gauges_) visit(gauge->freed_by);
  for (const auto& block : blocks_) {
    for (auto& [place, freed] : block->freed_by) visit(freed);
  }
  visit(marked_);
  visit(last_transfer_);
}

void EventLog::tidy() {
  if (events_.size() < tidy_at_) return;
  begin_turn(0, never);
  // What has survived once is mostly on the path for good, so it is looked at again only when it has doubled.
  const bool includes_old = survivors_ > 2 * survivors_of_full_tidy_;
  const EventId first = includes_old ? 1 : survivors_;
  std::vector<EventId> moved_to(events_.size() - first);
  std::size_t roots = 0;
  for_each_root([&](EventId root) {
    for (++roots; root >= first && moved_to[root - first] == 0; root = events_[root].cause)
      moved_to[root - first] = 1;
  });
  survivors_ = first;
  for (EventId& place : moved_to) place = place != 0 ? survivors_++ : 0;
  const auto follow = [&](EventId& event) { event = event < first ? event : moved_to[event - first]; };
  for (std::size_t i = 0; i < moved_to.size(); ++i) {
    if (moved_to[i] == 0) continue;
    follow(events_[first + i].cause);
    events_[moved_to[i]] = events_[first + i];
  }
  events_.resize(survivors_);
  for_each_root(follow);
  if (includes_old) survivors_of_full_tidy_ = survivors_;
  tidy_at_ = events_.size() + 4 * roots + least_events_to_tidy;
}

}  // namespace gfsim
