#include "support/byte_source.h"

#include <archive.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <exception>
#include <vector>

#include "support/error.h"

namespace gfsim {
namespace {

class Decompressor : public ByteSource {
 protected:
  Decompressor(ByteSource& stored, std::string name) : stored_(stored), name_(std::move(name)) {}

  std::size_t load_chunk() { return stored_.read(chunk_.data(), chunk_.size()); }
  char* chunk() { return chunk_.data(); }
  [[noreturn]] void fail(const char* reason) const {
    throw Error(fmt::format("{}: the compressed data is cut or damaged at or before byte {} ({})", name_,
                            stored_.position(), reason != nullptr ? reason : "it ends too early"));
  }

 private:
  ByteSource& stored_;
  std::string name_;
  std::vector<char> chunk_ = std::vector<char>(std::size_t{1} << 15);
};

// libarchive's gzip filter checks neither the CRC nor the length, and takes a damaged member header for the
// end of the file. zlib checks them all.
class Gunzip final : public Decompressor {
 public:
  Gunzip(ByteSource& stored, const std::string& name) : Decompressor(stored, name) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  ~Gunzip() override { inflateEnd(&stream_); }

 private:
  std::size_t produce(char* buffer, std::size_t capacity) override {
    const auto room = static_cast<uInt>(std::min<std::size_t>(capacity, 1U << 30));
    stream_.next_out = reinterpret_cast<Bytef*>(buffer);
    stream_.avail_out = room;
    while (stream_.avail_out == room) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(chunk());
        stream_.avail_in = static_cast<uInt>(load_chunk());
      }
      if (member_ended_ && stream_.avail_in == 0) return 0;
      if (member_ended_) inflateReset(&stream_);
      const int status = inflate(&stream_, Z_NO_FLUSH);
      member_ended_ = status == Z_STREAM_END;
      if (status != Z_OK && !member_ended_) fail(stream_.msg);
    }
    return room - stream_.avail_out;
  }

  z_stream stream_{};
  bool member_ended_ = false;
};

class XzOrZstd final : public Decompressor {
 public:
  XzOrZstd(ByteSource& stored, const std::string& name) : Decompressor(stored, name) {
    archive* const reader = reader_.get();
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_format_raw(reader);
    archive_read_support_format_empty(reader);
    if (archive_read_open(reader, this, nullptr, supply, nullptr) != ARCHIVE_OK) give_up();
    if (archive_filter_code(reader, 0) == ARCHIVE_FILTER_NONE) fail("its header is incomplete");
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader, &entry);
    empty_ = status == ARCHIVE_EOF;
    if (status != ARCHIVE_OK && !empty_) give_up();
  }

 private:
  std::size_t produce(char* buffer, std::size_t capacity) override {
    const la_ssize_t count = empty_ ? 0 : archive_read_data(reader_.get(), buffer, capacity);
    if (count < 0) give_up();
    return static_cast<std::size_t>(count);
  }

  // An exception must not cross the library's C frames.
  static la_ssize_t supply(archive*, void* context, const void** bytes) {
    auto& self = *static_cast<XzOrZstd*>(context);
    try {
      *bytes = self.chunk();
      return static_cast<la_ssize_t>(self.load_chunk());
    } catch (...) {
      self.read_failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  [[noreturn]] void give_up() const {
    if (read_failure_) std::rethrow_exception(read_failure_);
    fail(archive_error_string(reader_.get()));
  }

  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
  std::exception_ptr read_failure_;
  bool empty_ = false;
};

}  // namespace

std::size_t ByteSource::read(char* buffer, std::size_t capacity) {
  std::size_t filled = ahead_.copy(buffer, capacity, ahead_taken_);
  ahead_taken_ += filled;
  while (filled < capacity && !ended_) {
    const std::size_t count = produce(buffer + filled, capacity - filled);
    ended_ = count == 0;
    filled += count;
  }
  position_ += filled;
  return filled;
}

std::string_view ByteSource::peek(std::size_t count) {
  if (ahead_.size() < count) {
    std::string first(count, '\0');
    first.resize(read(first.data(), count));
    ahead_ = std::move(first);
    position_ = ahead_taken_ = 0;
  }
  return std::string_view(ahead_).substr(0, count);
}

std::unique_ptr<ByteSource> decompress(ByteSource& stored, const std::string& name) {
  const std::string_view magic = stored.peek(4);
  if (magic.starts_with("\x1f\x8b")) return std::make_unique<Gunzip>(stored, name);
  const bool zstd = magic == "\x28\xb5\x2f\xfd" || magic.ends_with("\x2a\x4d\x18");  // or a skippable frame
  if (zstd || magic == "\xfd\x37zX") return std::make_unique<XzOrZstd>(stored, name);
  return nullptr;
}

}  // namespace gfsim
