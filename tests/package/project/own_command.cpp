#include "blocks/catalog.h"
#include "cli/command_line.h"

using namespace gfsim;

struct Job : Payload {
  Job() : Payload("Job") {}
  NamedField opcode = add("opcode", 8), bytes = add("bytes", 48);
};

void one_engine(const System& system, const Config& config) {
  const auto jobs = source<Job>(system);
  const Var price = ceil_div(jobs[&Job::bytes], Var(config["engine.bytes_per_cycle"]));
  sink(system, engine(system, Streams<Job>{jobs}, {.price = price}));
}

int main(int argc, char** argv) {
  const KeySpec rate = KeySpec::number("engine.bytes_per_cycle", 512, 1, 65536, "What it handles in a cycle");
  return cli::main(argc, argv, {define_model("one_engine", {rate}, one_engine)});
}
