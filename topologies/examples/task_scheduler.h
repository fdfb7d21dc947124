// Hands a dependency graph of tasks to cube and vector workers. Once its parents have finished, a task goes
// to the lowest idle worker of its kind.
#pragma once

#include "blocks/catalog.h"

namespace gfsim::examples {

struct Task : Payload {
  explicit Task(std::string name = "Task") : Payload(std::move(name)) {}
  NamedField kind = add("kind", 1);  // 0 for cube, 1 for vector
  NamedField cycles = add("cycles", 16);
  NamedField parents = add("parents", 8, 2);  // how many tasks back each is; 0 for none
};

struct Job : Task {
  static constexpr std::uint64_t reach = 255;
  Job() : Task("Job") {}
  NamedField worker = add("worker", 10);
  NamedField after = add("after", 1, reach);  // the parents, as `issue` wants them
};

struct SchedulerConfig {
  std::uint64_t cube_workers = 32, vector_workers = 64;
  std::uint64_t window = 64;  // tasks of one kind that can wait for their parents
};

// Runs each job on an idle worker, which is a lane of an engine, and returns the finished ones.
inline Stream<Job> workers(const System& system, const Stream<Job>& ready, std::uint64_t count) {
  const auto freed = feedback<Job>(system);
  const auto assigned = pool(system, ready, freed, {.name = "workers", .ids = count, .id = &Job::worker});
  const auto lanes = route(system, assigned, {.by = &Job::worker, .outputs = count});
  const auto finished = engine(system, lanes, {.name = "worker", .price = assigned[&Job::cycles]});
  const auto copies = fork(system, finished.via({.depth = 2, .rate = 1}));
  freed.connect(copies[0]);
  return copies[1];
}

inline void task_scheduler(const System& system, const SchedulerConfig& config = {}) {
  const auto mark_parents = [](auto task) {
    const auto first = task.at(&Task::parents, 0), second = task.at(&Task::parents, 1);
    auto job = task.as(Job());
    for (Word back = 1; back <= Job::reach; ++back) {
      job = job.with_element(&Job::after, back - 1, (first == back) | (second == back));
    }
    return job;
  };
  const auto done = feedback<Job>(system), wakeup = feedback<Job>(system);

  const auto jobs = compute(system, source<Task>(system, {.name = "tasks"}), mark_parents);
  const auto in_flight = reorder_in_runs(system, jobs, done, {.entries = Job::reach + 1});
  const auto by_kind = route(system, in_flight.allocated, {.by = &Job::kind, .outputs = 2});
  const auto ready = issue(system, by_kind, {wakeup}, {.entries = config.window, .after = &Job::after});
  const auto finished = merge(system, {workers(system.scope("cube"), ready[0], config.cube_workers),
                                       workers(system.scope("vector"), ready[1], config.vector_workers)});

  const auto copies = fork(system, finished);
  wakeup.connect(copies[0]);
  done.connect(copies[1]);
  sink(system, in_flight.retired, "retired");
}

}  // namespace gfsim::examples
