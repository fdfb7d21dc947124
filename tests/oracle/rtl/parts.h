// One graph of many disjoint parts, so that one Verilator build tests them all. Each part is a single block
// between sources and sinks, in a scope named after its kind.
#pragma once

#include <algorithm>
#include <random>

#include "tests/harness/bench.h"

namespace gfsim::test {

// What a part's stimulus may do in a tick.
class Stimulus {
 public:
  Stimulus(Bench& bench, std::string scope, std::uint64_t seed);

  Word below(Word limit) { return random_() % limit; }
  Time now() const { return now_; }
  // Now and then appends up to `most` random tokens to a source of the part, which `shape` then makes valid.
  void offer(const std::string& source, const std::function<void(const Layout&, Word*)>& shape = {},
             Word most = 4);
  // The tokens that have reached the part's sink `out`, and that the stimulus has not removed.
  std::vector<Words> arrived;
  // For a stimulus that numbers its tokens.
  Word count = 0;
  auto counting(const char* field) {
    return [this, field](const Layout& layout, Word* token) { layout.at(field).set(token, count++); };
  }

  // Gives each of the part's sinks a random credit.
  void begin_tick(Time now);
  // How many tokens its least busy sink has taken.
  std::size_t least_taken() const { return *std::ranges::min_element(taken_); }

 private:
  Machine& machine_;
  std::string scope_;
  std::mt19937_64 random_;
  std::vector<std::size_t> sinks_, taken_;
  Time now_ = 0;
  Word load_ = 0, room_ = 0;
};

struct Part {
  std::string kind, scope;
  std::function<void(Stimulus&)> stimulate;
};

struct PartsGraph {
  PartsGraph();
  FrozenGraph graph;
  std::vector<Part> parts;
};

}  // namespace gfsim::test
