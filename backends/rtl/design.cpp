#include "backends/rtl/design.h"

#include <fmt/format.h>

#include "backends/rtl/verilog/block_instance.h"
#include "backends/rtl/verilog/payloads.h"

namespace gfsim::rtl {
namespace {

void add_queue(Netlist& net, const QueueNode& queue, const Layout& layout) {
  const QueueShape& shape = queue.shape;
  const std::uint64_t bits = wire_bits(layout.bits());
  net.comment(fmt::format("Queue {} ({})", queue.name, layout.name()));
  const auto wires = [&](const std::string& end) {
    return Handshake{net.wire(queue.name + end + "_valid", shape.rate),
                     net.wire(queue.name + end + "_ready", shape.rate),
                     net.wire(queue.name + end + "_data", shape.rate * bits)};
  };
  const Handshake push = wires("_push"), pop = wires("_pop");
  net.pinout.queues.push_back({push, pop});
  net.instantiate("gfsim_sim_queue",
                  {{"BITS", std::to_string(bits)},
                   {"DEPTH", std::to_string(shape.depth)},
                   {"LATENCY", std::to_string(shape.latency)},
                   {"RATE", std::to_string(shape.rate)},
                   {"REFILL", shape.refill ? "1" : "0"}},
                  "q_" + queue.name,
                  {{"clk_i", net.clock(queue.period)},
                   {"rst_ni", Pinout::reset},
                   {"push_valid_i", push.valid},
                   {"push_ready_o", push.ready},
                   {"push_data_i", push.data},
                   {"pop_valid_o", pop.valid},
                   {"pop_ready_i", pop.ready},
                   {"pop_data_o", pop.data},
                   {"busy_o", net.busy(queue.name)}});
}

}  // namespace

Design generate(const Graph& graph, const std::string& user_directory) {
  const PayloadPackage payloads(graph);
  TopDraft draft{.modules = Modules(user_directory), .payload_types = payloads.types};
  for (const QueueNode& queue : graph.queues) add_queue(draft.netlist, queue, graph.layouts[queue.layout]);
  for (const BlockNode& block : graph.blocks) add_block(draft, BlockView(graph, block));
  const SourceFile top = draft.netlist.finish();

  std::vector<SourceFile> files{payloads.file};
  for (SourceFile& module : draft.modules.needed_by(top)) files.push_back(std::move(module));
  files.insert(files.end(), draft.expressions.begin(), draft.expressions.end());
  files.push_back(top);
  return {std::move(files), std::move(draft.netlist.pinout), payloads.types, draft.modules.substituted()};
}

std::string file_list(const std::vector<SourceFile>& files) {
  std::string list;
  for (const SourceFile& file : files) {
    if (!file.name.ends_with("vh")) list += file.name + "\n";
  }
  return list;
}

}  // namespace gfsim::rtl
