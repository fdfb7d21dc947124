#include "blocks/memory/memory.h"

#include "blocks/memory/provider.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_memory_words = 1U << 24, max_memory_banks = 1024, max_bank_cycles = 1U << 16;

void check_memory(const BlockView& block) {
  block.require(block.queues("in").size() == block.queues("out").size(), "give it one output for each input");
  check_stages(block, "latency");
  const Field data = block.field("data"), result = block.field("result");
  block.require(block.number("init") <= low_bits(data.width), "`init` does not fit `data`; make it smaller");
  block.require(result.count == 0 || result.width >= data.width,
                "a word would be cut short when it is read; make `result` as wide as `data`");
}

void build_memory(BlockBuilder& block) {
  build_stages(block);
  if (block.wires("out").size() == 1)
    block.first("out").set_name(block.path().substr(block.system().path("").size()) + ".out");
}

}  // namespace

const BlockSpec& memory_spec() {
  static constexpr BoundNumber usual[] = {{"in.count", 1}, {"out.count", 1}, {"result.count", 0}};
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "memory",
      .provider = "Memory",
      .summary = "Banked storage with real contents, that answers the requests of each port in order.",
      .timing =
          "Each port is a `pipeline` of `latency` stages, which a request enters only if its bank is free; "
          "those "
          "behind it wait too. Earlier ports go first. A request reads or writes as it enters. An address of "
          "`words` or more is an error. By default `out` has latency 0.",
      .ports = {{.name = "in", .max = max_ports, .help = "Requests, for each port"},
                {.name = "out",
                 .direction = Direction::out,
                 .max = max_ports,
                 .carries = "in",
                 .help = "Responses, for each port: the requests, with the word filled in"}},
      .params =
          {{.name = "words", .max = max_memory_words, .initial = 1024, .help = "Each as wide as `data`"},
           {.name = "banks", .max = max_memory_banks, .help = "An address is in bank address % banks"},
           {.name = "latency", .max = max_stages, .help = "Cycles from a request to its response"},
           {.name = "bank_cycles",
            .max = max_bank_cycles,
            .help = "Cycles from one access of a bank to the next"},
           {.name = "init",
            .min = 0,
            .max = ~Word{0},
            .initial = 0,
            .help = "What every word holds at first"},
           {.name = "answer",
            .kind = policy,
            .choices = {"new", "old"},
            .help = "Whether a write answers with the word that it wrote, or with the one that it replaced"},
           {.name = "address",
            .kind = field,
            .port = "in",
            .help = "The number of the word",
            .generated_max = [](const BlockView& block) { return block.number("words") - 1; }},
           {.name = "write", .kind = field, .min = 0, .port = "in", .help = "Not 0 to write"},
           {.name = "data", .kind = field, .port = "in", .help = "What is written"},
           {.name = "result",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "Takes the answer, in place of `data`"}},
      .gauges = {{.name = "stages",
                  .capacity = "latency",
                  .help = "Stages that hold a request, for each port",
                  .count = [](const BlockView& block) { return block.queues("in").size(); }}},
      .check = check_memory,
      .make_prebuilt = make_usual_or_prebuilt<providers::Memory, usual>,
      .storage_bytes =
          [](const BlockView& block) {
            return sizeof(Word) * (block.number("words") + block.number("banks"));
          },
      .build = build_memory};
  return spec;
}

}  // namespace gfsim
