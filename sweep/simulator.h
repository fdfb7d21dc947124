// Simulates any point of a study on any of its inputs, each of which is decoded once.
#pragma once

#include <future>
#include <list>
#include <mutex>

#include "sweep/input.h"
#include "sweep/study.h"

namespace gfsim::sweep {

class Simulator {
 public:
  // There is an input for each of the study's traces. `until` is the first tick of tokens that is not run.
  Simulator(Study study, std::vector<Input> inputs, unsigned threads, Time until = never);

  // With its kinds of lane.
  // That of some point. The base config may have none: a varied key need not have a default.
  const Graph& some_graph() const { return *extremes_.front(); }
  const Study& study() const { return study_; }
  // A digest of all that decides the outcomes: gfsim's version, the model, the config, the points and what
  // the inputs hold.
  const std::string& identity() const { return identity_; }

  struct Row {
    Outcome outcome;
    std::vector<Caveat> caveats = {};
    std::vector<std::string> notes = {};  // about the input
  };
  // From any thread. A deadlock or an invalid point is an outcome, and no Error.
  Row simulate(std::size_t trace, const Point& point, const BackendChoice& backend) const;

 private:
  void elaborate_extremes();
  void open_early(std::size_t trace);
  std::shared_future<Workload> launched(std::size_t trace, const Arguments& arguments) const;

  Study study_;
  std::vector<Input> inputs_;
  Time until_;
  std::vector<FrozenGraph> extremes_;
  std::string identity_;
  std::vector<std::shared_future<Workload>> workloads_;  // by trace, if no argument is varied

  // Otherwise each set of arguments makes its own records, and only the latest are kept.
  struct Launched {
    std::size_t trace;
    Arguments arguments;
    std::shared_future<Workload> workload;
  };
  std::size_t max_launched_;
  mutable std::list<Launched> launched_;
  mutable std::mutex mutex_;
};

}  // namespace gfsim::sweep
