// What a model runs, in a form that can be run again and again, from any thread.
#pragma once

#include "backends/graph/tokens.h"
#include "traces/feed/program.h"

namespace gfsim {
namespace pto::chip {
struct Program;
}

struct Workload {
  // Reads a trace once, and keeps what these graphs need of it. It then serves any graph that has the feed
  // of one of them, and looks no further back for producers.
  static Workload of_trace(pto::Reader& reader, std::span<const FrozenGraph> graphs);
  static Workload of_trace(std::shared_ptr<const pto::Trace> trace);
  static Workload of_tokens(const TokenRecipe& recipe);
  static Workload of_token_file(const std::string& path);

  bool is_trace() const { return !tokens; }
  // The program that serves a graph, which is decoded if there is none. `prepare_for` keeps it, and makes it
  // serve a what-if that looks twice as far back.
  std::shared_ptr<const pto::Program> program_for(const Graph& graph, std::uint32_t reach = 1) const;
  std::shared_ptr<const pto::chip::Program> chip_program() const;  // for a graph whose cores have units
  void prepare_for(const Graph& graph);

  std::string name;  // for messages
  // The records, if they were kept. Any graph can run them, but each run decodes them unless one of
  // `programs` serves it.
  std::shared_ptr<const pto::Trace> trace = {};
  std::vector<std::shared_ptr<const pto::Program>> programs = {};
  std::function<std::unique_ptr<TokenSupply>(const FrozenGraph&)> tokens = {};
  std::shared_ptr<const pto::chip::Program> chip = {};
};

}  // namespace gfsim
