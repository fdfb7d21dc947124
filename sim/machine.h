// One running instance of a frozen graph, whichever back end runs it.
#pragma once

#include <functional>

#include "sim/boundary.h"
#include "sim/graph.h"
#include "sim/observer.h"
#include "sim/waits/notes.h"

namespace gfsim {

enum class Status : std::uint8_t {
  finished,     // nothing is pending, and no token is left
  deadlocked,   // nothing is pending, but tokens are left
  needs_input,  // an open feed is running low; waiting never advances time
  paused        // it reached the time asked for, with more to do
};

// Queues, blocks and gauges are named by their positions in the graph.
class Machine {
 public:
  explicit Machine(FrozenGraph graph);
  virtual ~Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  // Runs the epochs before `until`. Unless it needs input, a finite `until` is then the machine's time.
  virtual Status run(Time until = never) = 0;
  // The first tick at which something may happen; `never` if nothing will without more input.
  virtual Time next_event() = 0;
  // One past the tick of the last transfer.
  virtual Time active_until() const = 0;
  virtual std::size_t tokens_in(std::size_t queue) const = 0;
  // What a memory or a table stores.
  virtual std::vector<Word> contents(std::size_t block) const = 0;
  // Makes the present tick 0 again, after a warm-up. The machine is at rest, has no observers yet, and never
  // again uses a queue that it has used.
  virtual void restart_clock() = 0;
  // Opens a closed feed again. From a tap, that makes the machine ask for input after this epoch.
  virtual void reopen(std::size_t source) { feed(source).reopen(); }
  // Observers are attached before the first run, and outlive the last.
  virtual void tap(std::size_t queue, Transfer transfer, Tap& tap) = 0;
  // Only C++ providers say why their tokens wait; for other machines this is an Error.
  virtual void note_waits(std::size_t block, WaitNotes& notes);
  void for_each_token(auto&& visit) { tokens_.for_each(visit); }

  // The same for a function of (Time, const Word* token), which the machine keeps.
  template <class Function>
  void watch(std::size_t queue, Transfer transfer, Function function) {
    tap(queue, transfer,
        *owned_taps_.emplace_back(std::make_unique<FunctionTap<Function>>(std::move(function))));
  }
  void watch_level(std::size_t queue, LevelTap& level);

  // The status of a machine in which nothing is pending.
  Status resting_status() const;

  const Graph& graph() const { return *graph_; }
  Feed& feed(std::size_t source) { return feeds_.at(source); }
  const Feed& feed(std::size_t source) const { return feeds_.at(source); }
  Drain& drain(std::size_t sink) { return drains_.at(sink); }
  Gauge& gauge(std::size_t index) { return gauges_[index]; }
  const Gauge& gauge(std::size_t index) const { return gauges_[index]; }

 protected:
  bool starved() const;

  FrozenGraph graph_;
  TokenPool tokens_;
  std::map<std::size_t, Feed> feeds_;
  std::map<std::size_t, Drain> drains_;
  std::vector<Gauge> gauges_;

 private:
  std::vector<std::unique_ptr<Tap>> owned_taps_;
};

struct BackendInfo {
  std::string name;       // prebuilt, specialized or rtl
  std::string build_key;  // empty if nothing was built for this graph
  std::string cache;      // hit, miss or shipped; empty likewise
};

// A graph that is ready to run. Machines can be made from any thread, and may outlive it.
struct Backend {
  FrozenGraph graph;
  BackendInfo info;
  std::function<std::unique_ptr<Machine>()> instantiate;
};
using BackendChoice = std::function<Backend(const FrozenGraph&)>;

// The providers that are compiled into the library, with sizes fixed at construction.
Backend prebuilt(const FrozenGraph& graph);
// The check on the event-driven kernel: the same, but every block runs in every epoch.
Backend every_epoch(const FrozenGraph& graph);

}  // namespace gfsim
