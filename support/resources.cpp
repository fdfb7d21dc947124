#include "support/resources.h"

#include <cstdlib>
#include <filesystem>

// find_package(gfsim) defines this in the user's program.
extern "C" [[gnu::weak]] const char* gfsim_installed_resources();

namespace gfsim {
namespace fs = std::filesystem;

namespace {
std::string package_resources;
}  // namespace

void set_resource_dir(std::string folder) { package_resources = std::move(folder); }

std::string_view version() { return GFSIM_VERSION; }

const std::string& resource_dir() {
  static const std::string dir = []() -> std::string {
    const char* chosen = std::getenv("GFSIM_RESOURCE_DIR");
    if (chosen != nullptr && *chosen != '\0') return fs::absolute(chosen);
    if (!package_resources.empty()) return package_resources;
    std::error_code ignored;
    const fs::path program = fs::read_symlink("/proc/self/exe", ignored);
    for (const fs::path& place :
         {fs::path(gfsim_installed_resources != nullptr ? gfsim_installed_resources() : ""),
          (program.parent_path() / GFSIM_RESOURCES_FROM_PROGRAM).lexically_normal()}) {
      if (fs::is_directory(place, ignored)) return place;
    }
    return GFSIM_SOURCE_DIR;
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
