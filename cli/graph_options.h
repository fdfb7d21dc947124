// The options that choose a saved graph and its tokens, the same in every command.
#pragma once

#include "backends/graph/tokens.h"
#include "cli/model_options.h"

namespace gfsim::cli {

struct GraphOption {
  Option option();
  bool chosen() const { return !path.empty(); }
  // The file of `--graph`, with `--set` for its constants; without one, DavinciOO under the config.
  FrozenGraph load(const ConfigOptions& config) const;
  // "graph: <path>\n"
  std::string heading() const { return "graph: " + path + "\n"; }

  std::string path;
};

struct TokenOptions {
  Options options();
  // The tokens of `--tokens`, or else generated ones.
  std::unique_ptr<TokenSupply> open(const FrozenGraph& graph, const Command& command) const;
  // "tokens: ...\n"
  std::string heading() const;

  std::string path;
  TokenRecipe recipe;
  Time max_cycles = never;
};

// Refuses options that do not go together. With `--graph`, only `--set`, the token options and `allowed` may
// be given. Without it the token options may not, nor `needing_graph`, and `--trace` must be.
void check_graph_usage(const Command& command, const std::vector<std::string_view>& allowed,
                       const std::vector<std::string_view>& needing_graph = {});

}  // namespace gfsim::cli
