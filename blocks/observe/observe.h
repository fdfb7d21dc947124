#pragma once

#include "sim/builder/stream.h"
#include "sim/machine.h"

namespace gfsim {

const BlockSpec& observe_spec();

// Returns the same stream, which still needs a consumer.
template <class T>
Stream<T> observe(const System& system, const Stream<T>& stream, std::string_view name = "") {
  system.add(observe_spec(), name).input("in", stream).build();
  return stream;
}

struct Watched {
  std::size_t block, queue;
};
// Each `observe`, by its path.
ByName<Watched> observed_queues(const Graph& graph);

struct Observation {
  std::vector<Word> token;
  Time pushed = 0, popped = never;
};

// Keeps what each `observe` of a machine sees. Make it before the first run.
class Recording {
 public:
  explicit Recording(Machine& machine);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  // An unknown path is an Error.
  const std::vector<Observation>& operator[](std::string_view path) const;

 private:
  const Graph& graph_;
  ByName<std::vector<Observation>> seen_;
};

}  // namespace gfsim
