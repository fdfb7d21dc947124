#include "tests/harness/files.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace gfsim::test {
namespace fs = std::filesystem;

fs::path source_dir() { return GFSIM_SOURCE_DIR; }
fs::path build_dir() { return GFSIM_BUILD_DIR; }
fs::path shared_data() { return source_dir().parent_path() / "shared" / "data"; }

std::uint64_t SharedCase::standard_cycles() const {
  std::uint64_t cycles = 0;
  const auto rows = split(Scratch().shell("zstd -dc '" + standard + "'").out, '\n');
  for (std::size_t row = 1; row < rows.size(); ++row)
    cycles = std::max<std::uint64_t>(cycles, std::stoull(split(rows[row], ',').back()) + 1);
  return cycles;
}

std::vector<SharedCase> shared_cases() {
  std::vector<SharedCase> cases;
  const auto lines = split(read_file(shared_data() / "cases.csv"), '\n');
  for (std::size_t row = 1; row < lines.size(); ++row) {
    const auto cells = split(lines[row], ',');
    const std::string stem = cells[0] + "." + cells[2];
    const fs::path expected = shared_data() / "expected" / (stem + ".csv.zst");
    cases.push_back({cells[0], cells[2], shared_data() / cells[1],
                     shared_data() / "configs" / (cells[2] + ".toml"),
                     shared_data() / "reference" / (stem + ".txt.zst"), expected, std::stoull(cells[3]),
                     std::stoull(cells[4])});
  }
  return cases;
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "gfsim-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  dir_ = fs::path(pattern) / "work";
  fs::create_directory(dir_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(dir_.parent_path(), ignored);
}

std::string Scratch::write(std::string_view name, std::string_view contents) const {
  fs::create_directories((dir_ / name).parent_path());
  std::ofstream(dir_ / name, std::ios::binary) << contents;
  return path(name);
}

Outcome Scratch::shell(const std::string& command) const {
  const std::string script = fmt::format("cd '{}' && PATH='{}':$PATH && ({}\n) >../out 2>../err </dev/null",
                                         dir_.string(), build_dir().string(), command);
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

}  // namespace gfsim::test
