#include "blocks/fork/fork.h"

#include "blocks/fork/provider.h"

namespace gfsim {

void fork_shared_queues(const System& system) {
  system.copy_shared_queues([](const System& beside, const Wire& shared, std::size_t consumers) {
    return beside.add(fork_spec()).input("in", shared).set_count("out", consumers).build()["out"];
  });
}

const BlockSpec& fork_spec() {
  static constexpr BoundNumber usual[] = {{"out.count", 2}};
  static const BlockSpec spec{
      .kind = "fork",
      .provider = "Fork",
      .summary = "Copies each token to every output; each accepts in its own time.",
      .timing =
          "The head goes to each output that lacks it, has room and is within its rate. Once all have it, it "
          "is popped and the next is tried, up to the rate of `in`.",
      .ports = {{.name = "in", .help = "The tokens"},
                {.name = "out",
                 .direction = Direction::out,
                 .max = max_fork_outputs,
                 .carries = "in",
                 .help = "The copies"}},
      .make_prebuilt = make_usual_or_prebuilt<providers::Fork, usual>};
  return spec;
}

}  // namespace gfsim
