// Builds a design with Verilator, through the compile cache.
#pragma once

#include "backends/rtl/design.h"
#include "backends/rtl/driver.h"
#include "backends/rtl/options.h"
#include "sim/machine.h"

namespace gfsim::rtl {

struct Verilated {
  BackendInfo info;
  MakeDriver make_driver = nullptr;
};

Verilated verilate(const Graph& graph, const Design& design, const Options& options);

// Writes each file whole or not at all.
void write_files(const std::string& folder, const std::vector<SourceFile>& files);

}  // namespace gfsim::rtl
