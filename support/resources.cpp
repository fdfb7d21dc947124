#include "support/resources.h"

#include <filesystem>

namespace gfsim {
namespace fs = std::filesystem;

std::string_view version() { return GFSIM_VERSION; }

const std::string& resource_dir() {
  static const std::string dir = []() -> std::string {
    std::error_code ignored;
    const fs::path prefix = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
    const fs::path installed = prefix / "share" / "gfsim";
    return fs::is_directory(installed, ignored) ? installed : fs::path(GFSIM_SOURCE_DIR);
  }();
  return dir;
}

std::string local_or_shipped(const std::string& name, std::string_view folder) {
  std::error_code ignored;
  if (name.find('/') != std::string::npos || fs::exists(fs::symlink_status(name, ignored))) return name;
  const fs::path shipped = fs::path(resource_dir()) / folder / name;
  return fs::is_regular_file(shipped, ignored) ? shipped.string() : name;
}

}  // namespace gfsim
