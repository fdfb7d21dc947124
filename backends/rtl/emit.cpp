#include "backends/rtl/emit.h"

#include <fmt/format.h>

#include <filesystem>

#include "backends/rtl/verilate.h"
#include "backends/rtl/verilog/modules.h"
#include "support/error.h"
#include "support/input.h"

namespace gfsim::rtl {
namespace {

std::string instructions_for(const Graph& graph, const Pinout& pinout) {
  std::string text =
      fmt::format(R"(The topology {0} as SystemVerilog, written by gfsim. The top module is {1}.

    verilator --lint-only -Wall -f files.f
    verilator --cc --build -f files.f --top-module {1}

Hold {2} low for a rising edge of every clock. Tokens enter at the *_feed_* ports and leave at the
*_drain_* ports, in the layouts of gfsim_payloads.sv; a lane moves when it is both valid and ready.
To check edited modules against the model, give this folder to `gfsim compare --rtl --rtl-dir`.
)",
                  graph.name, Design::top, Pinout::reset);
  if (!pinout.constants.empty()) text += "\nTie these inputs to the values that the model has:\n\n";
  for (const auto& [name, port] : pinout.constants)
    text += fmt::format("    .{}(64'd{}),\n", port, graph.constants.at(name));
  return text;
}

void refuse_to_lose_edits(const SourceFile& file, const std::string& folder) {
  const std::string path = folder + "/" + file.name;
  std::error_code ignored;
  if (file.text.starts_with(generated_banner) || !std::filesystem::is_regular_file(path, ignored)) return;
  if (std::filesystem::file_size(path, ignored) == file.text.size() &&
      read_text(path, file.text.size()) == file.text)
    return;
  throw Error(path +
              " differs from the module that would replace it; keep it with --rtl-dir, or use --force");
}

}  // namespace

void emit(const Graph& graph, const Design& design, const std::string& folder, bool overwrite) {
  for (const SourceFile& file : design.files) {
    if (!overwrite) refuse_to_lose_edits(file, folder);
  }
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(fmt::format("cannot make the folder {}: {}", folder, failure.message()));

  std::vector<SourceFile> files = design.files;
  files.push_back({"files.f", file_list(design.files)});
  files.push_back({"gfsim_top.txt", instructions_for(graph, design.pinout)});
  write_files(folder, files);
}

}  // namespace gfsim::rtl
