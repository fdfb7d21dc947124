// Follows the tokens of one machine from stage to stage, for whoever feeds it.
#pragma once

#include "backends/run/run.h"
#include "sim/waits/event_log.h"

namespace gfsim {

// A token's place in a trace. In a run on tokens, `block` is its source's position in the outline.
struct TokenRef {
  std::uint32_t block = 0, position = 0;
  bool operator==(const TokenRef&) const = default;
};

// Tokens are told apart by their field `id`, or else `sequence`, on any back end. Those with neither need
// the C++ providers.
class Tracker {
 public:
  // Attaches all that the options ask for. `run` has the graph and its outline. All three outlive it.
  Tracker(Machine& machine, std::uint32_t block, const RunResult& run, const RunOptions& options);
  ~Tracker();

  // Whether `admit` is needed. Without it, `admit_unseen` will do for tokens that do not fault.
  bool follows_tokens() const;
  // Call one of these for each token, just after appending it to a source of the outline. `token` has its
  // label, position and opcode. The result is what its field `id` must hold; several tokens may stand for
  // one record.
  Word admit(std::size_t source, const Word* appended, std::uint32_t block, const Executed& token,
             bool faults = false);
  Word admit_unseen(std::size_t source);

  // How many of a source's tokens have passed the last stage, and one past the tick of the latest.
  std::uint64_t retired(std::size_t source) const;
  Time retired_until(std::size_t source) const;
  // Called within the epoch in which the last of the tokens admitted to a source passes the last stage.
  std::function<void(std::size_t source, Time now)> on_drained;

  // Between runs of the machine: gives the listeners the tokens that have left.
  void report();
  // At the end: reports the rest, adds to the run's totals, and calls `on_recorded`. Returns the occupancy
  // over the ticks before `end`.
  std::vector<Occupancy> finish(Time end, std::vector<TotalResult>& totals);
  // Moves the exceptions that retired since the last call into `core`.
  void take_exceptions(std::size_t source, CoreResult& core);

  // For `on_recorded`:
  EventLog& events();
  TokenRef token_of(Word id) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gfsim
