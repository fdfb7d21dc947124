// Simulates a sweep on this machine.
#pragma once

#include "support/threads/parallel.h"
#include "sweep/ranking/criteria.h"
#include "sweep/simulator.h"

namespace gfsim::sweep {

// Like default_backend, but it stops looking for a specialization while hardly any point has one: a search
// takes longer than elaborating does.
BackendChoice thrifty_default_backend();

struct RunOptions {
  BackendChoice backend = thrifty_default_backend();
  unsigned threads = usable_processors();
  Shard shard = {};
  // Rows are kept in this file as they finish, and are not simulated again if it already has them.
  // The caller removes it once the results are safe.
  std::string journal = {};
  // Both are called from one thread at a time.
  std::function<void(std::size_t finished, std::size_t rows)> on_progress = [](std::size_t, std::size_t) {};
  std::function<void(std::string_view message)> on_note = [](std::string_view) {};
};

// The criteria guide a search, and matter to nothing else. The rows of other shards stay pending.
Results run(const Simulator& simulator, const Criteria& criteria = {}, const RunOptions& options = {});

}  // namespace gfsim::sweep
