// One block in the top: its parameters and its pins, from its BlockSpec alone.
#pragma once

#include "backends/rtl/verilog/modules.h"
#include "backends/rtl/verilog/netlist.h"
#include "backends/rtl/verilog/parameters.h"

namespace gfsim::rtl {

// What the blocks of a top share. The queues are in the netlist already.
struct TopDraft {
  Netlist netlist;
  Modules modules;
  std::vector<std::string> payload_types;
  std::vector<SourceFile> expressions;
  Names module_names;
};

// Blocks are added in the graph's order.
void add_block(TopDraft& top, const BlockView& block);

}  // namespace gfsim::rtl
