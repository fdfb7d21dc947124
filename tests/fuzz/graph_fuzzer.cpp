// Frozen graphs: loaded, turned into code, and run for a moment.
#include <cctype>

#include "backends/graph/file.h"
#include "backends/graph/run.h"
#include "backends/rtl/design.h"
#include "backends/specialized/generator.h"
#include "sim/graph_json.h"
#include "tests/fuzz/fuzz.h"
#include "topologies/examples/examples.h"

using namespace gfsim;

namespace {

// The generators read only the graph, so if its strings are plain words it can bring no code of its own.
bool has_only_plain_strings(const std::string& json) {
  bool in_string = false;
  for (const unsigned char c : json) {
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string && std::isalnum(c) == 0 && c != '_' && c != '.' && c != '-') {
      return false;
    }
  }
  return true;
}

void check_graph(const std::string& text) {
  const auto graph = fuzz::unless_refused([&] { return load_graph(InputFile(text, "graph")); });
  if (!graph) return;
  const std::string json = to_json(**graph);
  fuzz::insist(has_only_plain_strings(json), "a graph's strings are plain words");
  fuzz::insist(to_json(*load_graph(InputFile(json, "saved"))) == json, "a saved graph loads the same");
  to_dot(**graph);
  fuzz::unless_refused([&] { return specialized_source(**graph, "make"); });
  fuzz::unless_refused([&] { return rtl::generate(**graph); });
  fuzz::unless_refused(
      [&] { return run_graph(prebuilt(*graph), *generate_tokens(*graph, {.count = 4}), {.until = 64}); });
}

}  // namespace

// With --write-seeds it only saves the example topologies, which between them use most blocks.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (*argc != 2 || (*argv)[1] != std::string_view("--write-seeds")) return 0;
  for (const std::string& name : examples::names()) save_graph(*examples::elaborate(name), name);
  std::exit(0);
}

GFSIM_FUZZER(check_graph)
