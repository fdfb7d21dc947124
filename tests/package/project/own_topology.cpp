#include <iostream>

#include "blocks/pipeline/pipeline.h"
#include "blocks/sink/sink.h"
#include "blocks/source/source.h"
#include "sim/machine.h"
#include "support/resources.h"
#ifdef SPECIALIZE
#include "backends/jit.h"
#endif

struct Job : gfsim::Payload {
  Job() : Payload("Job") {}
  gfsim::NamedField id = add("id", 8);
};

void delay_line(const gfsim::System& system) {
  sink(system, pipeline(system, gfsim::source<Job>(system), {.stages = 4}));
}

int main() {
#ifdef SPECIALIZE
  const gfsim::Backend backend = gfsim::jit(delay_line);
#else
  const gfsim::System system("delay_line");
  delay_line(system);
  const gfsim::Backend backend = gfsim::prebuilt(system.freeze());
#endif
  const auto machine = backend.instantiate();
  gfsim::Feed& feed = machine->feed(backend.graph->find_block("source"));
  for (gfsim::Word id = 0; id < 3; ++id) Job().id.set(feed.append(), id);
  feed.close();
  int tokens = 0;
  machine->watch(backend.graph->find_queue("pipeline.out"), gfsim::Transfer::pop,
                 [&](gfsim::Time, const gfsim::Word*) { ++tokens; });
  machine->run();
  std::cout << backend.info.name << ": " << tokens << " tokens in " << machine->active_until() << " cycles\n"
            << gfsim::local_or_shipped("davinci4.toml", "configs") << "\n";
}
