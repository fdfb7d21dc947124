// Follows the tokens of one machine from stage to stage, for whoever feeds it.
#pragma once

#include <deque>

#include "backends/run/run.h"
#include "sim/waits/event_log.h"

namespace gfsim {

class Tracker;

// A token's place in a trace. In a run on tokens, `block` is its source's position in the outline.
struct TokenRef {
  std::uint32_t block = 0, position = 0;
  bool operator==(const TokenRef&) const = default;
};

// What is known of a token before it runs. Several tokens may stand for one record.
struct TokenLabel {
  std::uint64_t sequence = 0;
  std::uint32_t position = 0;
  pto::Opcode opcode{};
  bool faults = false;
};

// Is told what the machines of a recorded run note, by one thread at a time.
class Recorder {
 public:
  virtual ~Recorder() = default;
  virtual void offered(std::uint32_t source, const Layout& layout, const Word* token) = 0;  // on tokens only
  virtual void served(TokenRef token, std::uint16_t lane, Time start, Time end) = 0;
  virtual void woken(TokenRef token, TokenRef by) = 0;
  // The machine took `cycles`, and `last` is the event with which it ended.
  virtual void ended(const Tracker& tracker, const EventLog& events, EventId last, Time cycles) = 0;
};

// The tokens of a trace are told apart by their field `id` or `sequence`, on any back end. Others need the
// C++ providers.
class Tracker final : EventLog::Listener {
 public:
  // Attaches all that the options ask for. `run` has the graph and its outline. All three outlive it.
  Tracker(Machine& machine, std::uint32_t block, const RunResult& run, const RunOptions& options);
  Tracker(const Tracker&) = delete;

  // Call this for each token, just after appending it to a source of the outline. The result is what its
  // field `id` must hold.
  Word admit(std::size_t source, const Word* appended, std::uint32_t block, const TokenLabel& label) {
    Stream& stream = streams_[source];
    if (stream.admitted - stream.reported > stream.mask) [[unlikely]] {
      grow(stream);
    }
    const Word id = stream.admitted << source_bits_ | source;
    stream.labels[stream.admitted & stream.mask] = label;
    stream.faulting += label.faults ? 1 : 0;
    if (follows_) follow(stream, appended, block, label, id);
    ++stream.admitted;
    return id;
  }
  // Whether `admit` is of any use to a run on tokens.
  bool follows_tokens() const { return follows_; }

  // How many of a source's tokens have passed the last stage, and one past the tick of the latest.
  std::uint64_t retired(std::size_t source) const { return streams_[source].retired; }
  Time retired_until(std::size_t source) const { return streams_[source].retired_until; }
  bool is_drained(std::size_t source) const { return streams_[source].retired == streams_[source].admitted; }
  // The oldest of them that has not, if there is one.
  std::optional<TokenLabel> oldest(std::size_t source) const;
  // Called within the epoch in which the last of the tokens admitted to a source passes the last stage.
  std::function<void(std::size_t source, Time now)> on_drained;

  // Between runs of the machine: gives the listeners the tokens that have left.
  void report();
  // One past the last tick of the last stage, if the graph names its stages, or else of any transfer.
  Time cycles() const;
  // At the end: reports the rest, adds to the run's totals, and tells the recorder. Returns the occupancy
  // over the ticks before `end`.
  std::vector<Occupancy> finish(Time end, std::vector<TotalResult>& totals);
  // Moves the exceptions that retired since the last call into `core`.
  void take_exceptions(std::size_t source, CoreResult& core);

  // In a recorded run.
  TokenRef token_of(Word id) const;

 private:
  // The tokens of one source. Those from `reported` to `admitted` lie in rings.
  struct Stream {
    std::uint64_t admitted = 0, retired = 0, reported = 0, mask = 0, faulting = 0;
    Time retired_until = 0;
    std::vector<TokenLabel> labels = std::vector<TokenLabel>(1);
    std::vector<std::uint8_t> has_left = std::vector<std::uint8_t>(1);  // if they leave out of order
    std::vector<Executed> rows = {};                                    // if they are followed
    std::deque<std::pair<std::uint64_t, std::uint32_t>> blocks =
        {};                           // the first token of each, and the block
    std::vector<TokenRef> refs = {};  // of all, if the run is recorded
    CoreResult exceptions = {};
  };

  void grow(Stream& stream) const;
  void follow(Stream& stream, const Word* appended, std::uint32_t block, const TokenLabel& label, Word id);
  const Field* id_field(std::size_t queue) const;
  bool needs_events() const;
  void watch_ids(std::size_t queue, Transfer transfer, auto see);
  void watch_stage(std::size_t stage);
  void watch_last_stage();
  void watch_totals();
  void retire(Stream& stream, std::uint64_t index, Time now);
  void retire_oldest(std::size_t source, std::uint64_t count, Time now);
  void note_retirement(std::size_t source, Time now);
  void report(Stream& stream, std::uint64_t end);
  void served(Word token, std::size_t gauge, Time start, Time end) override;
  void woken(Word token, Word by) override;

  Machine& machine_;
  const Outline& outline_;
  const RunOptions& options_;
  const bool of_trace_;
  bool follows_;
  const unsigned source_bits_;
  bool leaves_in_order_ = true;
  std::vector<Stream> streams_;
  std::vector<std::uint16_t> lane_of_gauge_;
  std::vector<TotalResult> totals_;
  std::optional<EventLog> events_;
  std::optional<OccupancyMeters> meters_;
};

}  // namespace gfsim
