#include "support/output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "support/console.h"
#include "support/error.h"
#include "support/io/descriptor.h"
#include "support/parse.h"

namespace gfsim {
namespace fs = std::filesystem;
namespace {

// Where `path` leads, also if that is not there yet. It stops at a link that stands for an open descriptor.
fs::path link_target(const std::string& path) {
  constexpr int most_links = 40;  // as in Linux; opening the path then reports the loop
  std::error_code ignored;
  fs::path target = fs::absolute(path, ignored);
  for (int links = 0; links < most_links; ++links) {
    const fs::path folder = fs::canonical(target.parent_path(), ignored);
    if (folder.empty()) break;
    target = folder / target.filename();
    if (!fs::is_symlink(target, ignored) || fs::equivalent(folder, "/proc/self/fd", ignored)) break;
    target = folder / fs::read_symlink(target, ignored);
  }
  return target;
}

// The descriptor of ours that `path` names, or -1. Replacing the file behind it would lose other output.
int own_descriptor(const std::string& path) {
  if (path == "-") return STDOUT_FILENO;
  const fs::path target = link_target(path);
  std::error_code ignored;
  int descriptor = -1;
  return fs::equivalent(target.parent_path(), "/proc/self/fd", ignored) &&
                 parse_number(target.filename().string(), descriptor)
             ? descriptor
             : -1;
}

bool is_writable(int descriptor) {
  const int flags = ::fcntl(descriptor, F_GETFL);
  return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

// One that is closed on exec was not inherited: it is a file that this process has opened for itself.
int duplicate_inherited(int descriptor) {
  if (is_writable(descriptor) && (::fcntl(descriptor, F_GETFD) & FD_CLOEXEC) == 0)
    return ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  errno = EBADF;
  return -1;
}

std::string temporary_name_beside(const fs::path& target) {
  static std::atomic<unsigned> serial;
  return target.parent_path() / fmt::format(".gfsim-{}-{}.part", getpid(), serial++);
}

bool same_regular_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  return link_target(a) == link_target(b);
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  if (path.empty()) throw Error("the path of an output is empty");
  struct stat existing{};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  const bool is_absent = !exists && errno == ENOENT;
  if (const int own = own_descriptor(path); own >= 0) {
    descriptor_ = duplicate_inherited(own);
  } else if (!is_absent && !S_ISREG(existing.st_mode)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && ::access(path.c_str(), W_OK) != 0) fail();
    target_ = link_target(path);
    // An unnamed file vanishes with the process, however that ends. Some network file systems have none.
    descriptor_ = ::open(fs::path(target_).parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno == EOPNOTSUPP) {
      temporary_ = temporary_name_beside(target_);
      descriptor_ = ::open(temporary_.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0666);
    }
    if (descriptor_ >= 0 && exists) ::fchmod(descriptor_, existing.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view text) {
  while (buffer_.size() + text.size() >= output_piece_bytes) {
    const std::string_view part = text.substr(0, output_piece_bytes - buffer_.size());
    text.remove_prefix(part.size());
    write_through(buffer_.empty() ? part : std::string_view(buffer_.append(part)));
    buffer_.clear();
  }
  buffer_ += text;
}

void OutputFile::flush() {
  write_through(buffer_);
  buffer_.clear();
}

void OutputFile::write_through(std::string_view text) {
  if (!write_all(descriptor_, text)) fail();
}

void OutputFile::commit() {
  flush();
  // Otherwise a crash soon after the rename could leave an empty file in place of the old one.
  if (!target_.empty() && ::fsync(descriptor_) != 0 && errno != EINVAL) fail();
  if (!target_.empty() && temporary_.empty()) {
    temporary_ = temporary_name_beside(target_);
    const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_);
    if (::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
  }
  const int closed = ::close(descriptor_);
  descriptor_ = -1;
  if (closed != 0 || (!target_.empty() && ::rename(temporary_.c_str(), target_.c_str()) != 0)) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

OutputFile* Outputs::open(const std::string& path) {
  if (path.empty()) return nullptr;
  const int own = own_descriptor(path);
  const std::string file = path == "-" ? "/dev/stdout" : path;
  for (const std::string& input : inputs_) {
    if (!input.empty() && same_regular_file(file, input == "-" ? "/dev/stdin" : input)) {
      throw Error(fmt::format("{} is an input, and writing it would destroy it; choose another name", file));
    }
  }
  for (const std::string& other : paths_) {
    if (same_regular_file(file, other) || (own >= 0 && own == own_descriptor(other)))
      throw Error(
          fmt::format("{} is named for two outputs", own == STDOUT_FILENO ? "standard output" : path));
  }
  paths_.push_back(file);
  uses_stdout_ |= own == STDOUT_FILENO;
  return &files_.emplace_back(path);
}

void Outputs::commit(std::string_view report) {
  for (OutputFile& file : files_) file.flush();
  // Whoever closes the terminal's stream and asks for files wants only the files.
  if (Console::current() != nullptr) {
    print(report);
  } else if (files_.empty() || is_writable(uses_stdout_ ? STDERR_FILENO : STDOUT_FILENO)) {
    OutputFile terminal(uses_stdout_ ? "/dev/stderr" : "-");
    terminal.write(report);
    terminal.commit();
  }
  for (OutputFile& file : files_) file.commit();
  files_.clear();
}

void reserve_standard_streams() {
  // Each is opened the wrong way round, so that using it still fails. `open` gives the lowest free number.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void print(std::string_view text) {
  if (Console::current() != nullptr) return Console::current()->print(text);
  OutputFile out("-");
  out.write(text);
  out.commit();
}

void note(std::string_view message) {
  if (Console::current() != nullptr) return Console::current()->note(message);
  std::fputs(fmt::format("gfsim: note: {}\n", message).c_str(), stderr);
}

}  // namespace gfsim
