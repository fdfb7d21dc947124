// An expression as combinational logic.
#pragma once

#include "backends/rtl/verilog/source_file.h"
#include "sim/graph.h"

namespace gfsim::rtl {

struct ExpressionModule {
  // Its ports are valid_i, token_i, results_o and one for each constant.
  SourceFile file;
  ByName<std::string> constant_ports;  // by the constant's name in the graph
};

// `type` is the struct of `layout`, over which the expression is.
ExpressionModule expression_module(const std::string& module, const Expression& expression,
                                   const Layout& layout, const std::string& type);

}  // namespace gfsim::rtl
