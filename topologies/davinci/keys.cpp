#include "topologies/davinci/keys.h"

#include "blocks/schedule/out_of_order.h"
#include "topologies/davinci/model.h"
#include "traces/opcode.h"

namespace gfsim::davinci {
namespace {

// With these limits, and those on tiles, no price wraps around.
constexpr Word max_cycles = Word{1} << 32, max_throughput = Word{1} << 40;

KeySpec cycles(std::string name, Word initial, std::string help) {
  return KeySpec::number(std::move(name), initial, 0, max_cycles, std::move(help));
}

KeySpec throughput(std::string name, Word initial, std::string help) {
  return KeySpec::number(std::move(name), initial, 1, max_throughput, std::move(help));
}

KeySpec engines(std::string name, std::string help) {
  return KeySpec::number(std::move(name), 1, 1, max_ports / pto::engine_names.size(), std::move(help));
}

KeySpec stage_width(std::string name, std::string help) {
  KeySpec spec = KeySpec::number(std::move(name), 1, 1, max_queue_rate, std::move(help));
  spec.follows = [](const Config& config) { return config["frontend_width.width"]; };
  return spec;
}

KeySpec price_policy() {
  KeySpec spec = KeySpec::choice(
      "model.price_policy", {"davincioo-v1", "sized-v2"},
      "Prices: the reference's, which frozen takes unless this is given, or every instruction by its size");
  spec.initial = 1;
  spec.follows = [](const Config& config) { return is_frozen(config) ? Word{0} : Word{1}; };
  spec.former_choices = {{"sized-v1", "sized-v2"}};
  return spec;
}

KeySpec for_each_opcode(KeySpec spec) {
  for (const pto::OpcodeInfo& opcode : pto::opcodes) spec.names.emplace_back(opcode.name);
  return spec;
}

std::vector<KeySpec> pipeline_keys() {
  return {
      KeySpec::choice("model.semantics", {"standard", "frozen"},
                      "Data flow: right, or exactly the reference simulator's, faults included"),
      price_policy(),
      KeySpec::number("clock.mhz", 0, 0, 1'000'000,
                      "The clock, for times and rates; 0 leaves them in cycles"),
      KeySpec::number("frontend_width.width", 1, 1, max_queue_rate,
                      "Sets those of the five widths below that are not given"),
      stage_width("frontend_width.fetch_width", "Instructions fetched in a cycle"),
      stage_width("frontend_width.rob_alloc_width", "ROB entries allocated in a cycle"),
      stage_width("frontend_width.rob_issue_width", "Instructions sent from the ROB to rename in a cycle"),
      stage_width("frontend_width.rename_width", "Instructions renamed in a cycle"),
      stage_width("frontend_width.dispatch_width", "Instructions dispatched to lanes in a cycle"),
      KeySpec::number("rob.entries", 64, 1, max_reorder_entries, "Instructions in flight"),
      KeySpec::number("rob.retire_width", 0, 0, max_reorder_entries,
                      "Instructions retired in a cycle; 0 is no limit"),
      KeySpec::number(
          "rename.tile_tags", 4096, 1, max_tags,
          "Rename tags: one for each on-chip address ever written, and one for each write in flight"),
      KeySpec::number("rename.tile_bytes", 0, 0, max_live_bytes,
                      "Storage for live tiles, for which rename waits; 0 is no limit"),
      KeySpec::choice("dispatch.policy", {"round_robin", "least_loaded"},
                      "Which lane of its kind an instruction goes to: the next in turn, or the one with the "
                      "fewest unfinished"),
      KeySpec::number("issue_queue.entries", 8, 1, max_window_entries, "The issue window of each lane"),
      KeySpec::choice("issue_queue.policy", {"out_of_order", "in_order"},
                      "Whether a window issues its oldest ready instruction, or only its oldest"),
      KeySpec::number("completion.buses", 1, 1, max_queue_rate,
                      "Completed instructions that are broadcast in a cycle"),
      engines("scalar.count", "Scalar engines"),
      engines("vec.count", "Vector engines"),
      engines("cube.count", "Matrix engines"),
      engines("tma.count", "Load and store engines"),
      engines("engine.*.count", "Declares a further kind of engine, and how many there are")};
}

std::vector<KeySpec> price_keys() {
  return {cycles("scalar_cost.tassign_latency", 1, "Cycles for a TASSIGN"),
          cycles("scalar_cost.unknown_latency", 1,
                 "Cycles for any other scalar instruction; 0 means default_latency"),
          cycles("scalar_cost.default_latency", 1, "Stands in for an unknown_latency of 0"),
          throughput("vec_cost.fast_bandwidth_bytes_per_cycle", 512,
                     "Bytes that a vector engine handles in a cycle"),
          cycles("vec_cost.elementwise_compute_cycles", 4, "Added to an element-wise instruction"),
          cycles("vec_cost.reduction_compute_cycles", 8, "Added to a reduction"),
          cycles("vec_cost.reduction_merge_cycles", 3, "Also added to a reduction"),
          cycles("vec_cost.move_compute_cycles", 4, "Added to a vector move"),
          cycles("vec_cost.unknown_latency", 12,
                 "davincioo-v1: the flat price of other vector instructions; 0 prices them as TADD"),
          throughput("vec_cost.slow_bandwidth_bytes_per_cycle", 256,
                     "sized-v2: bytes in a cycle of division, exponentials, logarithms and roots"),
          cycles("vec_cost.slow_compute_cycles", 12, "sized-v2: added to those instructions"),
          throughput("cube_cost.input_bandwidth_bytes_per_cycle", 512,
                     "Bytes of A and B that a matrix engine reads in a cycle"),
          throughput("cube_cost.macs_per_cycle_fp32", 4096,
                     "Multiply-accumulates in a cycle, if A is float32 or none of the types below"),
          throughput("cube_cost.macs_per_cycle_fp16", 4096, "The same for float16"),
          throughput("cube_cost.macs_per_cycle_bf16", 4096, "The same for bfloat16"),
          throughput("cube_cost.macs_per_cycle_fp8", 8192, "The same for float8"),
          throughput("cube_cost.macs_per_cycle_int8", 8192, "The same for int8"),
          throughput("cube_cost.macs_per_cycle_fp4", 32768, "The same for float4"),
          cycles("cube_cost.accumulate_extra_cycles", 0, "Added to an accumulating instruction"),
          KeySpec::flag("cube_cost.overlap_mode", false, "Whether reading B overlaps the computation"),
          cycles("cube_cost.unknown_latency", 72, "Accepted for the reference's files, and never used"),
          throughput("tma_cost.bandwidth_bytes_per_cycle", 512,
                     "Bytes that a load and store engine moves in a cycle"),
          cycles("tma_cost.load_overhead_cycles", 0, "Added to a load"),
          cycles("tma_cost.store_overhead_cycles", 0, "Added to a store"),
          cycles("tma_cost.unknown_latency", 2, "davincioo-v1: the flat price of other TMA instructions"),
          cycles("tma_cost.move_overhead_cycles", 0, "sized-v2: added to other TMA instructions"),
          for_each_opcode(cycles("opcode.*.cycles", 0,
                                 "Replaces the part of the opcode's price that does not go by bytes")),
          for_each_opcode(KeySpec::number("opcode.*.bytes_per_cycle", 0, 0, max_throughput,
                                          "Replaces the opcode's bandwidth; with 0, its bytes cost nothing")),
          for_each_opcode(cycles("opcode.*.latency", 0,
                                 "Further cycles until the result exists, in which the engine is free")),
          for_each_opcode(
              KeySpec::text("opcode.*.engine", "",
                            "The kind of engine that runs it: scalar, vec, cube, tma or a declared one"))};
}

}  // namespace

std::vector<KeySpec> core_keys() {
  std::vector<KeySpec> keys = pipeline_keys();
  for (KeySpec& key : price_keys()) keys.push_back(std::move(key));
  return keys;
}

}  // namespace gfsim::davinci
