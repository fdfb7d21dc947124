#include "backends/rtl/verilog/modules.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "support/error.h"
#include "support/input.h"
#include "support/resources.h"

namespace gfsim::rtl {
namespace {

constexpr std::size_t max_module_bytes = std::size_t{1} << 26;

std::vector<std::filesystem::path> verilog_below(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<fs::path> paths;
  std::error_code failure;
  for (fs::recursive_directory_iterator item(folder, fs::directory_options::skip_permission_denied, failure);
       !failure && item != fs::end(item); item.increment(failure)) {
    const fs::path extension = item->path().extension();
    if (extension == ".sv" || extension == ".v" || extension == ".svh" || extension == ".vh")
      paths.push_back(item->path());
  }
  if (failure) throw Error(fmt::format("cannot read the folder {}: {}", folder, failure.message()));
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

Modules::Modules(std::string user_directory) : user_directory_(std::move(user_directory)) {
  for (const char* folder : {"/sim", "/blocks"}) {
    for (const auto& path : verilog_below(resource_dir() + folder)) entries_[path.stem()] = {path};
  }
  if (!user_directory_.empty()) add_users_files();
}

void Modules::add_users_files() {
  for (const auto& path : verilog_below(user_directory_)) {
    const std::string stem = path.stem();
    if (stem == "gfsim_top" || stem == "gfsim_payloads" || stem.starts_with("gfsim_expr_")) continue;
    Entry& entry = entries_[stem];
    if (entry.is_users) {
      throw Error(
          fmt::format("both {} and {} could be {}; keep one of them", entry.path, path.string(), stem));
    }
    entry = {path, true};
  }
}

SourceFile Modules::load(const std::string& module) const {
  const auto entry = entries_.find(module);
  if (entry == entries_.end()) throw Error(fmt::format("there is no {}.sv under {}", module, resource_dir()));
  const std::string& path = entry->second.path;
  return {std::filesystem::path(path).filename(), read_text(path, max_module_bytes)};
}

const ModuleHeader& Modules::header(const std::string& module) {
  const auto known = headers_.find(module);
  return known != headers_.end() ? known->second : headers_[module] = header_of(load(module), module);
}

void Modules::collect(const SourceFile& file, std::vector<SourceFile>& files) {
  for (const std::string_view name : names_in(file)) {
    const auto entry = entries_.find(name);
    if (entry == entries_.end() || std::exchange(entry->second.is_needed, true)) continue;
    SourceFile needed = load(entry->first);
    collect(needed, files);
    files.push_back(std::move(needed));
  }
}

std::vector<SourceFile> Modules::needed_by(const SourceFile& top) {
  std::vector<SourceFile> files;
  collect(top, files);
  return files;
}

std::vector<std::string> Modules::substituted() const {
  std::vector<std::string> paths;
  std::string expected;
  for (const auto& [module, entry] : entries_) {
    if (!entry.is_needed) continue;
    if (entry.is_users) paths.push_back(entry.path);
    expected += (expected.empty() ? "" : ", ") + module + ".sv";
  }
  if (paths.empty() && !user_directory_.empty()) {
    throw Error(fmt::format("{} has no module of this design; a file is used if it is called one of {}",
                            user_directory_, expected));
  }
  return paths;
}

}  // namespace gfsim::rtl
