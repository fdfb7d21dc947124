#include "cli/graph_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "backends/graph/file.h"
#include "support/error.h"
#include "support/text.h"
#include "topologies/davinci/legacy.h"

namespace gfsim::cli {

Option GraphOption::option() {
  return {"--graph", &path, "FILE",
          "A frozen graph, in place of DavinciOO; --set then changes its constants"};
}

FrozenGraph GraphOption::load(const ConfigOptions& config) const {
  if (!chosen()) return davinci::elaborate(config.load());
  if (!config.name.empty()) throw Error("give --config or --graph, not both");
  FrozenGraph graph = load_graph(path);
  try {
    return config.assignments.empty() ? graph : with_constants(*graph, config.assignments);
  } catch (const Error& error) {
    throw Error(fmt::format("--set changes only constants of a frozen graph: {}", error.what()));
  }
}

Options TokenOptions::options() {
  return {
      {"--tokens", &path, "FILE", "With --graph: its tokens, as JSON Lines; - for standard input"},
      {"--random", &recipe.count, "N",
       "With --graph and no --tokens: generate N for each source; default 1000"},
      {"--seed", &recipe.seed, "N", "Chooses the generated tokens; default 1"},
      {"--range", &recipe.ranges, "[SOURCE.]FIELD=VALUES",
       "Generate a field as N, LOW..HIGH or index; may be repeated"},
      {"--max-cycles", &max_cycles, "N", "With --graph: stop after so many, in case tokens circle for ever"}};
}

std::unique_ptr<TokenSupply> TokenOptions::open(const FrozenGraph& graph, const Command& command) const {
  if (!command.given.contains("--tokens")) return generate_tokens(graph, recipe);
  for (const char* name : {"--random", "--seed", "--range"}) {
    if (command.given.contains(name))
      throw Error(fmt::format("{} is for generated tokens, and --tokens reads them from a file", name));
  }
  return read_tokens(graph, InputFile(path));
}

std::string TokenOptions::heading() const {
  if (!path.empty()) return "tokens: " + path + "\n";
  return fmt::format("tokens: {} for each source, from seed {}\n", with_commas(recipe.count), recipe.seed);
}

void check_graph_usage(const Command& command, const std::vector<std::string_view>& allowed,
                       const std::vector<std::string_view>& needing_graph) {
  const bool has_graph = command.given.contains("--graph");
  const Options token_options = TokenOptions().options();
  for (const std::string& name : command.given) {
    const bool needs_graph =
        std::ranges::count(token_options, name, &Option::name) + std::ranges::count(needing_graph, name) > 0;
    if (needs_graph && !has_graph) throw Error(name + " goes with --graph");
    if (!has_graph || needs_graph || name == "--graph" || name == "--set" ||
        std::ranges::count(allowed, name) > 0)
      continue;
    throw Error(fmt::format("{} does not go with --graph{}", name,
                            name == "--trace" ? ", which takes --tokens or --random" : ""));
  }
  if (!has_graph && !command.given.contains("--trace"))
    throw Error("--trace or --graph is required (see --help)");
}

}  // namespace gfsim::cli
