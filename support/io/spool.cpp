#include "support/io/spool.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/error.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_spool_memory_bytes = std::uint64_t{4} << 20;

void check_spool_file(bool succeeded) {
  if (!succeeded) throw Error(std::string("cannot use a temporary file: ") + std::strerror(errno));
}

}  // namespace

void Spool::append(std::uint32_t part, std::string_view text) {
  parts_[part].in_memory += text;
  memory_bytes_ += text.size();
  if (memory_bytes_ > max_spool_memory_bytes) spill();
}

void Spool::spill() {
  if (!file_) file_ = {std::tmpfile(), std::fclose};
  check_spool_file(file_ != nullptr);
  for (auto& [number, part] : parts_) {
    std::string text;
    text.swap(part.in_memory);
    if (text.empty()) continue;
    check_spool_file(std::fwrite(text.data(), text.size(), 1, file_.get()) == 1);
    part.on_disk.push_back({disk_bytes_, text.size()});
    disk_bytes_ += text.size();
  }
  check_spool_file(std::fflush(file_.get()) == 0);
  memory_bytes_ = 0;
}

void Spool::drain(TextSink& out) {
  std::string text;
  for (const auto& [number, part] : parts_) {
    for (const auto [offset, size] : part.on_disk) {
      text.resize(size);
      const ssize_t read = ::pread(::fileno(file_.get()), text.data(), size, static_cast<off_t>(offset));
      check_spool_file(read == static_cast<ssize_t>(size));
      out.write(text);
    }
    out.write(part.in_memory);
  }
  *this = {};
}

}  // namespace gfsim
