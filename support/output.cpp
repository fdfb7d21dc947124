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

#include "support/descriptor.h"
#include "support/error.h"

namespace gfsim {
namespace fs = std::filesystem;
namespace {

// The descriptor of ours that `path` names, if any: replacing /dev/stdout's file would lose other output.
int own_descriptor(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  return path == "/dev/stderr" ? STDERR_FILENO : -1;
}

std::string temporary_name_beside(const fs::path& target) {
  static std::atomic<unsigned> serial;
  return target.parent_path() / fmt::format(".gfsim-{}-{}.part", getpid(), serial++);
}

bool same_regular_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  return fs::weakly_canonical(fs::absolute(a), ignored) == fs::weakly_canonical(fs::absolute(b), ignored);
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat existing{};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (own_descriptor(path) >= 0) {
    descriptor_ = ::fcntl(own_descriptor(path), F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && ::access(path.c_str(), W_OK) != 0) fail();
    std::error_code ignored;
    target_ = exists ? fs::canonical(path, ignored) : fs::absolute(path);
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
  if (own_descriptor(path) < 0) {
    for (const std::string& input : inputs_) {
      if (!input.empty() && same_regular_file(path, input == "-" ? "/dev/stdin" : input)) {
        throw Error(
            fmt::format("{} is an input, and writing it would destroy it; choose another name", path));
      }
    }
    for (const std::string& other : paths_) {
      if (same_regular_file(path, other)) throw Error(fmt::format("{} is named for two outputs", path));
    }
    paths_.push_back(path);
  }
  if (own_descriptor(path) == STDOUT_FILENO && std::exchange(uses_stdout_, true)) {
    throw Error("standard output is named for two outputs");
  }
  return &files_.emplace_back(path);
}

void Outputs::commit(std::string_view report) {
  for (OutputFile& file : files_) file.flush();
  OutputFile terminal(uses_stdout_ ? "/dev/stderr" : "-");
  terminal.write(report);
  terminal.commit();
  for (OutputFile& file : files_) file.commit();
  files_.clear();
}

void print(std::string_view text) {
  OutputFile out("-");
  out.write(text);
  out.commit();
}

void note(std::string_view message) { std::fputs(fmt::format("gfsim: note: {}\n", message).c_str(), stderr); }

}  // namespace gfsim
