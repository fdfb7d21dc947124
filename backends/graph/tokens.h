// Tokens for the sources of any graph, from a file or from a seed, made only as machines need them.
#pragma once

#include <span>

#include "sim/machine.h"
#include "support/input.h"

namespace gfsim {

// A source or a sink.
struct Terminal {
  std::size_t block, queue;
  std::string path;
  const Layout* layout;  // the graph's
};
// In the order of their paths.
std::vector<Terminal> terminals(const Graph& graph, Role role);

class TokenSupply {
 public:
  // A graph with no source is an Error.
  explicit TokenSupply(FrozenGraph graph);
  virtual ~TokenSupply() = default;

  // Appends the same tokens to each machine until none needs input. A feed is closed after its last token.
  void replenish(std::span<Machine* const> machines);
  void replenish(Machine& machine) { replenish(std::array{&machine}); }
  // From 0 to 1; 0 if it is unknown.
  virtual double fraction_supplied() const = 0;

 protected:
  struct Offer {
    std::size_t source;  // among `sources`
    std::vector<Word> token;
  };
  // The next token, which may be for another source than `wanted`; false if that one has no more.
  virtual bool next(std::size_t wanted, Offer& offer) = 0;

  FrozenGraph graph;
  std::vector<Terminal> sources;
};

// JSON Lines: an object for each token, of its fields' values. Those left out are 0. In a graph of several
// sources, "@source" gives the path of the one that offers it.
std::unique_ptr<TokenSupply> read_tokens(FrozenGraph graph, InputFile file);

struct TokenRecipe {
  std::uint64_t count = 1000;  // for each source
  std::uint64_t seed = 1;
  // Each is [SOURCE.]FIELD=VALUES, with VALUES as N, LOW..HIGH or `index`. Other fields take any value
  // that fits them and that the blocks which read a field of that name can use.
  std::vector<std::string> ranges;
};
// The same on every machine, and whatever the timing of the graph.
std::unique_ptr<TokenSupply> generate_tokens(FrozenGraph graph, const TokenRecipe& recipe);

// A line of JSON: the path under `key`, "@time", and the fields.
std::string token_line(const Terminal& sink, Time time, const Word* token, std::string_view key = "@sink");

}  // namespace gfsim
