#include "support/threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <latch>

namespace gfsim {
namespace {

// Afterwards the thread is free to run anywhere again. If a step fails, it merely starts later.
void move_off(int processor, pthread_t thread, const cpu_set_t& allowed) {
  cpu_set_t others = allowed;
  CPU_CLR(processor, &others);
  if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

}  // namespace

unsigned usable_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT(&allowed)
             : std::max(std::thread::hardware_concurrency(), 1U);
}

std::jthread start_thread(std::function<void()> job) {
  cpu_set_t allowed;
  const int parents = sched_getcpu();
  if (parents < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::jthread(std::move(job));
  // Either of the two may be the one that is kept waiting, so both see to it.
  const auto parent_done = std::make_shared<std::latch>(1);
  std::jthread thread([=, job = std::move(job)] {
    move_off(parents, pthread_self(), allowed);
    parent_done->wait();
    job();
  });
  move_off(parents, thread.native_handle(), allowed);
  parent_done->count_down();
  return thread;
}

}  // namespace gfsim
