// After a header, each line is a checksum and then a row's key and cells, or a caveat, with tabs between
// them.
#include "sweep/batch/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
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

constexpr std::string_view journal_magic = "gfsim-sweep-journal ", caveat_mark = "caveat";
constexpr unsigned journal_format_version = 2;
constexpr std::size_t checksum_digits = 12;

}  // namespace

Journal::Journal(std::string path, const std::string& identity)
    : path_(std::move(path)),
      header_(fmt::format("{}{} {}", journal_magic, journal_format_version, identity)),
      file_(::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (file_ < 0) fail();
  // Only a sweep that is alone may start the file afresh. Some cluster file systems have no locks; there the
  // checksums still keep two writers' rows apart.
  const bool alone = ::flock(file_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
  if (!alone) ::flock(file_, LOCK_SH);
  std::ifstream lines(path_, std::ios::binary);
  std::string line;
  std::getline(lines, line);
  // A crash may leave zero bytes in place of what was written.
  const bool torn = !lines.good() && header_.starts_with(line.substr(0, line.find('\0')));
  if (line == header_) {
    while (std::getline(lines, line)) recover(line);
    append("\n");  // ends a torn line
  } else if (!torn && !line.starts_with(journal_magic)) {
    throw Error(fmt::format("{} is in the way of the file from which a sweep resumes; move it", path_));
  } else if (alone) {
    dropped_ = !torn;
    if (::ftruncate(file_, 0) != 0) fail();
    append(header_ + "\n");
  } else if (!torn) {
    throw Error(
        fmt::format("{} is in use by another sweep that is still running; write to another CSV file", path_));
  }
  ::flock(file_, LOCK_SH);
}

void Journal::recover(std::string_view line) {
  if (line.size() <= checksum_digits || !line.starts_with(checksum(line.substr(checksum_digits)))) return;
  const std::vector<std::string_view> fields = fields_of(line.substr(checksum_digits + 1), '\t');
  std::uint64_t key = 0, count = 0;
  if (fields.size() == 5 && fields[0] == caveat_mark && parse_number(fields[1], key) &&
      parse_number(fields[3], count))
    caveats_.add(key, {std::string(fields[2]), count, std::string(fields[4])});
  const auto outcome = Outcome::from_cells(std::vector<std::string>(fields.begin() + 1, fields.end()));
  if (outcome && parse_number(fields[0], key)) outcomes_.emplace(key, *outcome);
}

void Journal::record(std::uint64_t key, const Outcome& outcome) const {
  append_line(fmt::format("\t{}\t{}", key, fmt::join(outcome.cells(outcome.utilization.size()), "\t")));
}

void Journal::record(std::size_t trace, const Caveat& caveat) const {
  append_line(fmt::format("\t{}\t{}\t{}\t{}\t{}", caveat_mark, trace, printable(caveat.name), caveat.count,
                          printable(caveat.text)));
}

void Journal::append_line(const std::string& fields) const { append(checksum(fields) + fields + "\n"); }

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
  return cached_journal(identity, fmt::format("{}of{}", shard.number, shard.count));
}

}  // namespace gfsim::sweep
