// After a header, each line is a checksum, a row's number and its cells, with tabs between them.
#include "sweep/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "backends/cache.h"
#include "support/error.h"
#include "support/parse.h"
#include "support/sha256.h"
#include "support/text.h"

namespace gfsim::sweep {
namespace {

constexpr std::string_view journal_magic = "gfsim-sweep-journal ";
constexpr unsigned journal_format_version = 1;
constexpr std::size_t checksum_digits = 12;

}  // namespace

Journal::Journal(std::string path, const std::string& identity, Outcomes& outcomes)
    : path_(std::move(path)),
      header_(fmt::format("{}{} {}", journal_magic, journal_format_version, identity)),
      file_(::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (file_ < 0) fail();
  // Some cluster file systems have no locks. The checksums still keep two writers' rows apart.
  if (::flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(fmt::format("{} is in use by a sweep that is still running", path_));
  }
  std::ifstream lines(path_, std::ios::binary);
  std::string line;
  if (std::getline(lines, line) && line == header_) {
    while (std::getline(lines, line)) recover(line, outcomes);
    append("\n");  // ends a torn line
    return;
  }
  // A crash may leave zero bytes in place of what was written.
  const bool torn = lines.eof() && header_.starts_with(line.substr(0, line.find('\0')));
  if (!torn && !line.starts_with(journal_magic)) {
    throw Error(fmt::format("{} is in the way of the file from which a sweep resumes; move it", path_));
  }
  dropped_ = !torn;
  if (::ftruncate(file_, 0) != 0) fail();
  append(header_ + "\n");
}

void Journal::recover(std::string_view line, Outcomes& outcomes) {
  if (line.size() <= checksum_digits || !line.starts_with(checksum(line.substr(checksum_digits)))) return;
  const std::vector<std::string_view> fields = fields_of(line.substr(checksum_digits + 1), '\t');
  const auto outcome = Outcome::from_cells(std::vector<std::string>(fields.begin() + 1, fields.end()));
  std::size_t row = 0;
  if (!outcome || !parse_number(fields[0], row) || row >= outcomes.size() || !outcomes[row].pending()) return;
  outcomes[row] = *outcome;
}

void Journal::record(std::size_t row, const Outcome& outcome) const {
  std::string fields = "\t" + std::to_string(row);
  for (const std::string& cell : outcome.cells()) fields += "\t" + cell;
  append(checksum(fields) + fields + "\n");
}

void Journal::append(std::string_view text) const {
  if (!write_all(file_, text)) fail();
}

std::string Journal::checksum(std::string_view text) const {
  return Sha256().update(header_).update(text).finish().substr(0, checksum_digits);
}

void Journal::fail() const { throw Error(fmt::format("cannot write {}: {}", path_, std::strerror(errno))); }

bool is_file_output(const std::string& output) {
  std::error_code ignored;
  if (output.empty() || output == "-" || output.starts_with("/dev/std")) return false;
  return !std::filesystem::exists(output, ignored) || std::filesystem::is_regular_file(output, ignored);
}

std::string journal_path(const std::string& output, const std::string& identity, Shard shard) {
  if (is_file_output(output)) return output + ".resume";
  const std::string folder = cache_dir();
  std::error_code failure;
  if (!folder.empty()) std::filesystem::create_directories(folder, failure);
  if (folder.empty() || failure || ::access(folder.c_str(), W_OK) != 0) return "";
  return fmt::format("{}/sweep-{}-{}of{}.resume", folder, identity, shard.number, shard.count);
}

}  // namespace gfsim::sweep
