// Files and commands for tests.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#define REQUIRE_SHARED_DATA() \
  SKIP_UNLESS(std::filesystem::exists(gfsim::test::shared_data()), "../shared/data is absent")

namespace gfsim::test {

std::filesystem::path source_dir();
std::filesystem::path build_dir();
// Real traces and expected results. They are not ours to distribute, so they lie beside the checkout.
std::filesystem::path shared_data();

struct SharedCase {
  std::string name, config_name;
  std::string trace, config, reference, standard;  // paths
  std::uint64_t records, frozen_cycles;

  std::uint64_t standard_cycles() const;  // from the expected timestamps
};
std::vector<SharedCase> shared_cases();

std::string read_file(const std::filesystem::path& path);
std::vector<std::string> split(std::string_view text, char separator);

struct Outcome {
  int status;
  std::string out, err;
};

// A folder that is removed with its contents.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(std::string_view name = "") const { return dir_ / name; }
  std::string write(std::string_view name, std::string_view contents) const;  // returns the path
  std::string read(std::string_view name) const { return read_file(dir_ / name); }
  // Runs a shell command in this folder, with the built `gfsim` first on PATH.
  Outcome shell(const std::string& command) const;

 private:
  std::filesystem::path dir_;
};

}  // namespace gfsim::test
