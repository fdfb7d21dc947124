#include "blocks/memory/memory.h"

#include "blocks/memory/provider.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_memory_words = 1U << 24, max_memory_banks = 1024, max_bank_cycles = 1U << 16;

}  // namespace

const BlockSpec& memory_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "memory",
      .provider = "Memory",
      .summary = "Banked storage with real contents, 0 at first, that answers every request in order.",
      .timing =
          "A `pipeline` of `latency` stages, which a request enters only if its bank is free; those behind "
          "it wait too. It reads or writes as it enters. An address of `words` or more is an error. By "
          "default `out` has latency 0.",
      .ports = {{.name = "in", .help = "Requests"},
                {.name = "out",
                 .direction = Direction::out,
                 .carries = "in",
                 .help = "Responses: the requests, with `data` filled in for reads"}},
      .params =
          {{.name = "words", .max = max_memory_words, .initial = 1024, .help = "Each as wide as `data`"},
           {.name = "banks", .max = max_memory_banks, .help = "An address is in bank address % banks"},
           {.name = "latency", .max = max_stages, .help = "Cycles from a request to its response"},
           {.name = "bank_cycles",
            .max = max_bank_cycles,
            .help = "Cycles from one access of a bank to the next"},
           {.name = "address",
            .kind = field,
            .port = "in",
            .help = "The number of the word",
            .generated_max = [](const BlockView& block) { return block.number("words") - 1; }},
           {.name = "write", .kind = field, .min = 0, .port = "in", .help = "Not 0 to write"},
           {.name = "data", .kind = field, .port = "in", .help = "What is written, or was read"}},
      .gauges = {{.name = "stages", .capacity = "latency", .help = "Stages that hold a request"}},
      .check = [](const BlockView& block) { check_stages(block, "latency"); },
      .make_prebuilt = make_prebuilt<providers::Memory>,
      .storage_bytes =
          [](const BlockView& block) {
            return sizeof(Word) * (block.number("words") + block.number("banks"));
          }};
  return spec;
}

}  // namespace gfsim
