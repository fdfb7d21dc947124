#include "support/input.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <simdjson.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "support/error.h"
#include "support/io/byte_source.h"
#include "support/threads/cancellation.h"

namespace gfsim {
namespace {

class FileBytes final : public ByteSource {
 public:
  FileBytes(const std::string& path, std::string name)
      : name_(std::move(name)),
        descriptor_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail();
  }
  ~FileBytes() override { ::close(descriptor_); }

  std::uint64_t size() const {
    struct stat status{};
    return ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  }

  std::string peek_last(std::size_t count) const override {
    const std::uint64_t end = size();
    std::string last(std::min<std::uint64_t>(count, end), '\0');
    const ssize_t got = ::pread(descriptor_, last.data(), last.size(), static_cast<off_t>(end - last.size()));
    return std::cmp_equal(got, last.size()) ? last : "";
  }

 private:
  std::size_t produce(char* buffer, std::size_t capacity) override {
    while (true) {
      const ssize_t count = ::read(descriptor_, buffer, capacity);
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR) fail();
    }
  }

  [[noreturn]] void fail() const {
    const char* reason = errno == EISDIR ? "it is a directory, not a file" : std::strerror(errno);
    throw Error(fmt::format("cannot read {}: {}", name_, reason));
  }

  std::string name_;
  int descriptor_;
};

class MemoryBytes final : public ByteSource {
 public:
  explicit MemoryBytes(std::string contents) { put_ahead(std::move(contents)); }

 private:
  std::size_t produce(char*, std::size_t) override { return 0; }
};

// Why a file that starts with `head` is no UTF-8 text; empty if it may be.
std::string_view why_not_text(std::string_view head) {
  constexpr std::size_t tar_magic_offset = 257;
  const bool has_nul = head.find('\0') != std::string_view::npos;
  if (has_nul && head.size() > tar_magic_offset && head.substr(tar_magic_offset).starts_with("ustar")) {
    return "is a tar archive; extract the file from it first";
  }
  if (head.starts_with("PK\3\4")) return "is a zip archive; extract the file from it first";
  const bool wide_ascii =
      head.size() >= 4 && !head[0] != !head[1] && !head[0] == !head[2] && !head[1] == !head[3];
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff") || wide_ascii) {
    return "is UTF-16 text; save it as UTF-8, for example with `iconv -f UTF-16 -t UTF-8`";
  }
  return has_nul ? "holds binary data, not UTF-8 text (plain, or compressed once with gzip, xz or zstd)" : "";
}

}  // namespace

struct InputFile::State {
  void start() {
    expanded = decompress(*stored, name);
    const std::string_view head = text().peek(512);
    if (const std::string_view reason = why_not_text(head); !reason.empty()) {
      throw Error(fmt::format("{} {}", name, reason));
    }
    if (head.starts_with("\xef\xbb\xbf")) text().skip_peeked(3);
  }
  ByteSource& text() const { return expanded ? *expanded : *stored; }

  std::string name;
  std::uint64_t stored_size = 0;
  std::unique_ptr<ByteSource> stored, expanded;
};

InputFile::InputFile(const std::string& path) : state_(new State{.name = path == "-" ? "<stdin>" : path}) {
  auto file = std::make_unique<FileBytes>(path, state_->name);
  state_->stored_size = file->size();
  state_->stored = std::move(file);
  state_->start();
}

InputFile::InputFile(std::string contents, std::string name)
    : state_(new State{.name = std::move(name), .stored_size = contents.size()}) {
  state_->stored = std::make_unique<MemoryBytes>(std::move(contents));
  state_->start();
}

InputFile::InputFile(InputFile&&) noexcept = default;
InputFile::~InputFile() = default;

std::size_t InputFile::read(char* buffer, std::size_t capacity) {
  throw_if_cancelled();
  return state_->text().read(buffer, capacity);
}

void InputFile::look_for_damage() {
  constexpr std::uint64_t reach = std::uint64_t{64} << 20;
  if (!state_->expanded) return;
  std::array<char, 16384> chunk;
  for (std::uint64_t passed = 0; passed < reach && read(chunk.data(), chunk.size()) > 0;)
    passed += chunk.size();
}

std::string InputFile::ending() const { return state_->text().peek_last(8192); }

const std::string& InputFile::name() const { return state_->name; }

double InputFile::fraction_read() const {
  const auto size = static_cast<double>(state_->stored_size);
  return size == 0 ? 0 : std::min(1.0, static_cast<double>(state_->stored->position()) / size);
}

std::string read_text(const std::string& path, std::size_t max_bytes) {
  InputFile file(path);
  std::string text;
  std::array<char, 16384> chunk;
  while (const std::size_t count = file.read(chunk.data(), chunk.size())) {
    if (count > max_bytes - text.size()) {
      throw Error(fmt::format("{} is larger than the limit of {} bytes", file.name(), max_bytes));
    }
    text.append(chunk.data(), count);
  }
  std::uint64_t line = 1;
  for (std::size_t start = 0; start < text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    if (!simdjson::validate_utf8(text.data() + start, end - start)) {
      throw Error(file.name(), line, "this line is not UTF-8 text; save the file as UTF-8");
    }
    start = end + 1;
  }
  return text;
}

}  // namespace gfsim
