// The identity of something that is compiled: structure, sources and tools, but no instance constant.
#pragma once

#include "sim/graph.h"
#include "support/sha256.h"

namespace gfsim {

class BuildKey {
 public:
  // Covers gfsim's version, the machine's architecture, the graph's structure and its blocks' BlockSpecs.
  explicit BuildKey(const Graph& graph);

  // Generated code, a flag, or the contents of a source file.
  BuildKey& add(std::string_view text);
  // Which build of a program `name` runs, by its real path, size and time. It starts no process.
  BuildKey& add_program(const std::string& name);
  // Headers under resource_dir(), and all that they include with quotes. Where that folder is plays no part.
  BuildKey& add_headers(std::vector<std::string> headers);

  std::string finish() { return hash_.finish(); }

 private:
  void add_spec(const BlockSpec& spec);

  Sha256 hash_;
};

}  // namespace gfsim
