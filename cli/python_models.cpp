#include "cli/python_models.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "support/error.h"
#include "support/resources.h"

namespace gfsim::cli {
namespace {

// With -P, a gfsim.py or a random.py in the current folder does not take the place of the real module.
std::vector<std::string> gfsim_module_in(const std::string& interpreter) {
  return {interpreter, "-P", "-m", "gfsim"};
}

// Lets Python find the packages that were built or installed with this program.
void add_own_packages() {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const std::filesystem::path& packages : {folder / "python", folder / GFSIM_PACKAGES_FROM_PROGRAM}) {
    if (!std::filesystem::exists(packages / "gfsim/resources.txt", ignored)) continue;
    const char* others = std::getenv("PYTHONPATH");
    const std::string after = others != nullptr && *others != '\0' ? std::string(":") + others : "";
    ::setenv("PYTHONPATH", (packages.lexically_normal().string() + after).c_str(), 1);
    return;
  }
  throw Error(
      "--model needs gfsim's Python packages, and this build has none; `scripts/demo python` builds them, "
      "or set GFSIM_PYTHON to an interpreter that has them");
}

}  // namespace

bool names_python_model(std::string_view name) {
  return name.ends_with(".py") || name.find(".py:") != name.npos ||
         (name.starts_with('<') && name.ends_with('>'));
}

std::string python_model_path(const std::string& name) {
  const std::size_t colon = name.ends_with(".py") ? name.npos : name.rfind(".py:");
  return local_or_shipped(colon == name.npos ? name : name.substr(0, colon + 3), "python/examples");
}

ModelLoader& python_loader() {
  static ModelLoader loader;
  return loader;
}

std::string& python_interpreter() {
  static std::string path;
  return path;
}

std::vector<std::string> own_command() {
  if (!python_interpreter().empty()) return gfsim_module_in(python_interpreter());
  return {std::filesystem::read_symlink("/proc/self/exe")};
}

void pass_on_to_python(const std::vector<std::string>& arguments) {
  const char* chosen = std::getenv("GFSIM_PYTHON");
  const bool is_chosen = chosen != nullptr && *chosen != '\0';
  if (!is_chosen) add_own_packages();
  std::vector<std::string> words = gfsim_module_in(is_chosen ? chosen : GFSIM_PYTHON_PROGRAM);
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  ::execvp(pointers[0], pointers.data());
  throw Error("--model needs Python, and " + words[0] + " does not start: " + std::strerror(errno) +
              "; set GFSIM_PYTHON to an interpreter that has gfsim's packages");
}

}  // namespace gfsim::cli
