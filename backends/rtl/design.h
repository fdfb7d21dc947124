// A frozen graph as SystemVerilog: the generated top and payloads, and the modules that they need.
#pragma once

#include <array>

#include "backends/rtl/verilog/source_file.h"
#include "sim/graph.h"

namespace gfsim::rtl {

struct Handshake {
  std::string valid, ready, data;
};

struct TopPort {
  std::string name;
  std::uint64_t bits = 1;
  bool is_input = false;
};

// Ports of the top. A name is empty if the block has no such thing.
struct BlockPorts {
  Handshake boundary;  // of a source or sink
  std::string error;
  std::string contents_count, contents_index, contents_word;
};

// Its counts are the 32 bits from `offset` on, and each is read on the clock of its period.
struct GaugePorts {
  std::string entered, left;
  std::uint64_t offset = 0;
  Time entered_period = 1, left_period = 1;
};

// The names of everything in the top that a harness drives or reads.
struct Pinout {
  static constexpr const char *reset = "rst_ni", *busy = "busy_o";

  std::vector<TopPort> ports;
  std::map<Time, std::string> clocks;            // by period
  ByName<std::string> constants;                 // by their names in the graph
  std::vector<std::array<Handshake, 2>> queues;  // wires inside the top, by Transfer
  std::vector<BlockPorts> blocks;
  std::vector<GaugePorts> gauges;
};

struct Design {
  static constexpr const char* top = "gfsim_top";

  std::vector<SourceFile> files;  // in an order in which they compile
  Pinout pinout;
  std::vector<std::string> payload_types;  // of each layout
  std::vector<std::string> substituted;    // the paths of the user's files that are used
};

// Modules in or below `user_directory`, if it is given, replace the shipped ones.
Design generate(const Graph& graph, const std::string& user_directory = "");

// The lines of a file list: what is compiled, and not only included.
std::string file_list(const std::vector<SourceFile>& files);

}  // namespace gfsim::rtl
