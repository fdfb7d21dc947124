#include "backends/jit.h"

#include <fmt/format.h>

#include <filesystem>
#include <iterator>
#include <sstream>

#include "backends/cache.h"
#include "backends/specialized/generator.h"
#include "backends/specialized/shipped.h"
#include "sim/graph_json.h"
#include "sim/kernel/provider_machine.h"
#include "support/output.h"
#include "support/process.h"
#include "support/resources.h"

namespace gfsim {
namespace {

constexpr const char* specialized_kind = "specialized";
constexpr const char* circuit_function = "gfsim_make_circuit";
constexpr const char* circuit_source = "circuit.cpp";
constexpr const char* circuit_library = "circuit.so";
constexpr std::size_t max_diagnostic_bytes = 3000;

// Nothing here depends on the processor's model, since the nodes of a cluster may share a cache.
// Pairing up scalar operations only slows providers down.
constexpr std::array circuit_flags{"-std=c++20",
                                   "-O2",
                                   "-fno-tree-slp-vectorize",
                                   "-DNDEBUG",
                                   "-w",
                                   "-pipe",
                                   "-fPIC",
                                   "-shared",
                                   "-fvisibility=hidden",
                                   "-fvisibility-inlines-hidden",
                                   "-Wl,-z,defs"};

Backend specialized_backend(const FrozenGraph& graph, MakeCircuit make, std::string_view key,
                            const char* cache) {
  return {graph, {specialized_kind, std::string(key), cache}, [=] { return make_model(graph, make); }};
}

std::optional<Backend> find_shipped(const FrozenGraph& graph) {
  const std::string structure = structure_json(*graph);
  for (const ShippedCircuit& circuit : shipped_circuits()) {
    if (circuit.structure == structure)
      return specialized_backend(graph, circuit.make, circuit.build_key, "shipped");
  }
  return std::nullopt;
}

class Specialization {
 public:
  explicit Specialization(const FrozenGraph& graph)
      : graph_(graph), source_(specialized_source(*graph, circuit_function)), compiler_(compiler_words()) {
    BuildKey key = specialized_key(*graph, source_);
    for (const std::string& word : compiler_) key.add_program(word);
    for (const char* flag : circuit_flags) key.add(flag);
    build = {specialized_kind, key.finish(), graph->name, {circuit_source, circuit_library}};
  }

  void compile(const std::string& folder) const {
    OutputFile file(folder + "/" + circuit_source);
    file.write(source_);
    file.commit();
    std::vector<std::string> command = compiler_;
    command.insert(command.end(), circuit_flags.begin(), circuit_flags.end());
    command.insert(command.end(), {"-I", resource_dir(), folder + "/" + circuit_source, "-o",
                                   folder + "/" + circuit_library});
    if (!find_program(command[0])) {
      throw Error(
          fmt::format("specializing needs a C++20 compiler, and '{}' was not found; install g++, set CXX, "
                      "or use --backend prebuilt",
                      command[0]));
    }
    const ProcessResult result = run_process(command, {.environment = {"TMPDIR=" + folder}});
    if (result.status == 0) return;
    throw Error(fmt::format(
        "{} failed with status {} while specializing {}; set CXX to a GCC or Clang that has C++20, "
        "or use --backend prebuilt\n{}",
        command[0], result.status, graph_->name, result.err.substr(0, max_diagnostic_bytes)));
  }

  Backend load(const CacheEntry& entry) const {
    void* make = load_symbol(entry.directory + "/" + circuit_library, circuit_function);
    return specialized_backend(graph_, reinterpret_cast<MakeCircuit>(make), build.key,
                               entry.hit ? "hit" : "miss");
  }

  Build build;

 private:
  FrozenGraph graph_;
  std::string source_;
  std::vector<std::string> compiler_;
};

}  // namespace

std::vector<std::string> compiler_words() {
  const char* chosen = std::getenv("CXX");
  if (chosen != nullptr && find_program(chosen)) return {chosen};
  std::istringstream text(chosen != nullptr ? chosen : "");
  const std::vector<std::string> words(std::istream_iterator<std::string>{text}, {});
  return words.empty() ? std::vector<std::string>{"c++"} : words;
}

Backend specialized(const FrozenGraph& graph) {
  if (auto shipped = find_shipped(graph)) return *shipped;
  const Specialization job(graph);
  return job.load(find_or_build(job.build, [&](const std::string& folder) { job.compile(folder); }));
}

std::optional<Backend> find_specialized(const FrozenGraph& graph) {
  if (auto shipped = find_shipped(graph)) return shipped;
  // Whoever has never specialized is spared the hashing of sources.
  std::error_code ignored;
  if (!std::filesystem::exists(cache_dir() + "/" + specialized_kind, ignored)) return std::nullopt;
  try {
    const Specialization job(graph);
    if (const auto entry = find_build(job.build)) return job.load(*entry);
  } catch (const Error&) {
    // The graph is too large, the headers are gone or the library will not load: there is none to take.
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace gfsim
