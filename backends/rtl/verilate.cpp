#include "backends/rtl/verilate.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "backends/build_key.h"
#include "backends/cache.h"
#include "backends/jit.h"
#include "backends/rtl/harness.h"
#include "support/input.h"
#include "support/output.h"
#include "support/process.h"
#include "support/resources.h"
#include "support/text.h"

namespace gfsim::rtl {
namespace {

using Arguments = std::vector<std::string>;

constexpr const char* design_library = "design.so";
constexpr const char* runtime_object = "runtime.o";
constexpr const char* driver_source = "backends/rtl/driver.inc";
constexpr const char* initial_state_source = "backends/rtl/initial_state.inc";
constexpr std::size_t max_message_bytes = 4000;

Arguments joined(const std::vector<Arguments>& parts) {
  Arguments all;
  for (const Arguments& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Arguments verilator_flags(const Options& options) {
  const Arguments target{"--cc", "--prefix", "Vharness", "--top-module", Harness::module, "--Mdir", "made"};
  const Arguments lenience{"--no-timing", "-Wno-fatal", "-Wno-lint", "-Wno-style"};
  const Arguments meaning{"--x-assign", "0", "--timescale-override", "100ps/100ps"};
  // Rolled loops and whole-vector copies make far less C++. The count is for generate loops.
  const Arguments loops{"--unroll-stmts", "1", "--unroll-count", "4096"};
  const Arguments vectors{"-fno-expand", "-fno-dfg", "-fno-assemble", "-fno-table"};
  const Arguments files{"--output-split", "0", "--output-split-cfuncs", "2000"};
  const Arguments waves{"--trace", "--trace-structs", "--no-trace-params", "--trace-max-width", "4096"};
  return joined({target, lenience, meaning, loops, vectors, files, options.waves ? waves : Arguments{}});
}

// Errors in the RTL become exceptions: see driver.inc.
Arguments compiler_flags() {
  return {"-std=c++17",
          "-w",
          "-pipe",
          "-fPIC",
          "-pthread",
          "-fvisibility=hidden",
          "-fvisibility-inlines-hidden",
          "-DVL_USER_FATAL",
          "-DVL_USER_FINISH",
          "-DVL_TIME_CONTEXT"};
}

BuildKey toolchain_key(const Graph& graph) {
  BuildKey key(graph);
  key.add_program("verilator").add_program("verilator_bin");
  for (const std::string& word : compiler_words()) key.add_program(word);
  for (const std::string& flag : compiler_flags()) key.add(flag);
  return key;
}

std::string run_tool(const Arguments& command, const std::string& folder, std::string_view package) {
  const std::optional<std::string> program = find_program(command[0]);
  if (!program) {
    throw Error(
        fmt::format("simulating RTL needs {}, which is not on the PATH; install it, on Debian or Ubuntu with "
                    "`sudo apt install {}`. All else works without it",
                    command[0], package));
  }
  const ProcessResult result = run_process(command, {folder, {"TMPDIR=" + folder}});
  if (result.status == 0) return result.out;
  throw Error(fmt::format("{} could not build the RTL (status {}):\n{}", command[0], result.status,
                          trimmed(std::string_view(result.err).substr(0, max_message_bytes))));
}

std::string run_verilator(const Arguments& arguments, const std::string& folder) {
  return run_tool(joined({{"verilator"}, arguments}), folder, "verilator");
}

std::string includes_of(const Arguments& sources) {
  std::string text;
  for (const std::string& source : sources) text += "#include \"" + source + "\"\n";
  return text;
}

// Everything is compiled as one unit, which reads Verilator's headers only once.
void compile_unit(const std::string& text, const Arguments& arguments, const std::string& folder) {
  const SourceFile unit{"unit.cpp", text};
  write_files(folder, {unit});
  const std::string root(trimmed(run_verilator({"--getenv", "VERILATOR_ROOT"}, folder)));
  const Arguments inputs{"-I", root + "/include", "-I",     root + "/include/vltstd",
                         "-I", resource_dir(),    unit.name};
  run_tool(joined({compiler_words(), compiler_flags(), inputs, arguments}), folder, "g++");
}

// Verilator's library takes as long to compile as a design does, so all designs share one entry.
std::string runtime_path() {
  const Arguments sources{"verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp",
                          "verilated_vcd_c.cpp"};
  const Arguments flags{"-O1", "-c", "-o", runtime_object};
  BuildKey key = toolchain_key(Graph{});
  for (const std::string& word : joined({sources, flags})) key.add(word);
  const CacheEntry entry =
      find_or_build({"rtl", key.finish(), "Verilator's runtime", {runtime_object}},
                    [&](const std::string& folder) { compile_unit(includes_of(sources), flags, folder); });
  return entry.directory + "/" + runtime_object;
}

// Start-up and tracing are most of the code and little of the time, so they are not optimized.
std::string design_unit(const std::string& folder) {
  Arguments hot, cold;
  for (const auto& item : std::filesystem::directory_iterator(folder + "/made")) {
    const std::string name = item.path().filename();
    const bool is_cold =
        name.ends_with("__Slow.cpp") || name.starts_with("Vharness__Trace") || name == "Vharness__Syms.cpp";
    if (name.ends_with(".cpp")) (is_cold ? cold : hot).push_back(name);
  }
  std::ranges::sort(hot);
  std::ranges::sort(cold);
  return includes_of(joined({{initial_state_source}, hot, {driver_source}})) +
         "#pragma GCC optimize(\"O0\")\n#pragma clang optimize off\n" + includes_of(cold);
}

}  // namespace

void write_files(const std::string& folder, const std::vector<SourceFile>& files) {
  Outputs outputs({});
  for (const SourceFile& file : files) outputs.open(folder + "/" + file.name)->write(file.text);
  outputs.commit();
}

Verilated verilate(const Graph& graph, const Design& design, const Options& options) {
  std::vector<SourceFile> files = design.files;
  files.insert(files.begin(), Harness::visibility(design.pinout));
  files.push_back(Harness::wrapper(graph, design, options.waves));
  files.push_back({"files.f", file_list(files)});
  const Arguments verilating = joined({verilator_flags(options), {"-f", "files.f"}});
  const Arguments linking{options.optimized ? "-O1" : "-O0",
                          "-ftree-vectorize",
                          options.waves ? "-DVM_TRACE=1" : "-DVM_TRACE=0",
                          "-Imade",
                          "-shared",
                          "-Wl,-z,defs",
                          "-o",
                          design_library};

  BuildKey key = toolchain_key(graph);
  key.add_headers({"backends/rtl/driver.h"});
  for (const char* source : {initial_state_source, driver_source})
    key.add(read_text(resource_dir() + "/" + source, 1U << 20));
  for (const SourceFile& file : files) key.add(file.name).add(file.text);
  for (const std::string& flag : joined({verilating, linking})) key.add(flag);
  const Build build{"rtl", key.finish(), graph.name + (options.waves ? " with waves" : ""), {design_library}};

  const CacheEntry entry = find_or_build(build, [&](const std::string& folder) {
    if (options.on_note && find_program("verilator"))
      options.on_note("Verilator is building " + build.description + "; later runs take it from the cache");
    write_files(folder, files);
    run_verilator(verilating, folder);
    compile_unit(design_unit(folder), joined({linking, {runtime_path()}}), folder);
  });
  void* make = load_symbol(entry.directory + "/" + design_library, "gfsim_make_driver");
  return {{"rtl", build.key, entry.hit ? "hit" : "miss"}, reinterpret_cast<MakeDriver>(make)};
}

}  // namespace gfsim::rtl
