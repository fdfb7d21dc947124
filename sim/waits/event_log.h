// The events of a recorded run. Each notes the earlier event that let it happen last, so the critical path
// is the walk back along those notes.
#pragma once

#include <deque>
#include <unordered_map>

#include "sim/machine.h"
#include "sim/waits/notes.h"

namespace gfsim {

// What lay between an event and its cause.
struct Wait {
  enum class Kind : std::uint8_t {
    start,          // nothing: the token was there from the beginning
    not_before,     // of a block
    queue_latency,  // of a queue
    queue_full,     //
    queue_rate,     // the token ahead, or the queue's rate
    gauge_full,     // of a gauge
    service,        //
    wakeup,         // of a block
    delay,          //
    place,          // room or a count that another token freed, or something else that came to the block
    turn            // the block took its time, and did not say why
  };
  Kind kind = Kind::start;
  std::uint32_t subject : 18 = 0;  // the queue, gauge or block
  std::uint32_t reason : 6 = 0;    // see WaitNotes::because
};

using EventId = std::uint32_t;

// Something happened to a token. All that happens to it within one tick is one event.
struct Event {
  Time time = 0;
  Word token = 0;     // its id
  EventId cause = 0;  // 0 is the start of the run
  Wait wait;
  std::uint32_t waited = 0;  // ticks since the token itself was ready for it, as far as they fit
  bool is_open = false;      // its cause is not settled yet
};

class EventLog {
 public:
  // Told of each service as it starts, and of each wakeup.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void served(Word token, std::size_t gauge, Time start, Time end) = 0;
    virtual void woken(Word token, Word by) = 0;
  };

  // Attaches to a machine that has not run yet. One that cannot note waits is an Error.
  EventLog(Machine& machine, Listener& listener);
  ~EventLog();

  // Gives a token that was just appended to a feed its id. If it was appended late, `after` is why.
  void introduce(const Word* appended, Word id, EventId after = 0);
  // For a tap that was attached after the log: the id of the token that it sees.
  Word id_of(const Word* token) const { return events_[Token::of(token)->event].token; }
  // Keeps the event of that transfer as `marked`.
  void mark() { marked_ = last_transfer_; }
  EventId marked() const { return marked_; }

  // Between runs: forgets the events that no path can reach any more, if there are many.
  void tidy();

  // Once the machine has ended:
  EventId last_transfer();
  const Event& operator[](EventId id) const { return events_[id]; }
  bool waited_on(std::size_t gauge) const;

 private:
  struct QueueEnd;
  struct QueueHistory;
  struct GaugeHistory;
  class BlockNotes;

  // Weakest first. Only the last settles an event at once; the others wait for the end of the turn.
  enum class Claim : std::uint8_t { none, gap, coincidence, width, order, certain };
  struct OpenEvent {
    EventId event, candidate;
    Wait wait;
    Claim claim;
  };

  void begin_turn(std::size_t block, Time now);
  void end_turn();
  EventId add(const Event& event);
  EventId event_now(Token* token);
  void offer(EventId event, EventId cause, Wait wait, Claim claim);
  void offer_order(EventId event, QueueEnd& end);
  void pop(QueueHistory& queue, Time now, Token* token);
  void push(QueueHistory& queue, Time now, Token* token);
  void change(GaugeHistory& gauge, Time now, std::uint64_t entered, std::uint64_t left);
  void for_each_root(auto&& visit);

  Machine& machine_;
  Listener& listener_;
  std::vector<Event> events_;
  std::size_t tidy_at_;
  EventId survivors_ = 1, survivors_of_full_tidy_ = 1;
  std::vector<std::unique_ptr<QueueHistory>> queues_;
  std::vector<std::unique_ptr<GaugeHistory>> gauges_;
  std::vector<std::unique_ptr<BlockNotes>> blocks_;
  EventId marked_ = 0, last_transfer_ = 0;

  // The turn that is under way.
  std::uint32_t block_ = 0;
  Time now_ = never;
  std::vector<OpenEvent> open_;
  std::vector<EventId> touched_;  // in order
  EventId first_part_ = 0;        // the first pop since the last push
};

}  // namespace gfsim
