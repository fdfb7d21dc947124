#include "support/io/byte_source.h"

#include <fmt/format.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <span>
#include <vector>

#include "support/error.h"

namespace gfsim {
namespace {

class Decompressor : public ByteSource {
 protected:
  Decompressor(ByteSource& stored, std::string name) : stored_(stored), name_(std::move(name)) {}

  // Expands some of `in` into `out`, and moves both on. `in` is empty only at the end of the file. Returns
  // whether the file may end here.
  virtual bool expand(std::span<unsigned char>& in, std::span<unsigned char>& out) = 0;

  [[noreturn]] void fail(const char* reason) const {
    throw Error(fmt::format("{}: the compressed data is cut or damaged at or before byte {} ({})", name_,
                            stored_.position(), reason));
  }

 private:
  std::size_t produce(char* buffer, std::size_t capacity) final {
    const std::size_t room = std::min<std::size_t>(capacity, 1U << 30);
    std::span out(reinterpret_cast<unsigned char*>(buffer), room);
    while (out.size() == room) {
      if (unread_.empty())
        unread_ = {chunk_.data(), stored_.read(reinterpret_cast<char*>(chunk_.data()), chunk_.size())};
      const bool at_end = unread_.empty();
      if (at_end && complete_) return 0;
      complete_ = expand(unread_, out);
      if (at_end && !complete_ && out.size() == room) fail("it ends too early");
    }
    return room - out.size();
  }

  ByteSource& stored_;
  std::string name_;
  std::vector<unsigned char> chunk_ = std::vector<unsigned char>(std::size_t{1} << 15);
  std::span<unsigned char> unread_;
  bool complete_ = false;
};

// zlib and liblzma name the members of their streams alike.
template <class Stream, class Step>
auto advance_stream(Stream& stream, std::span<unsigned char>& in, std::span<unsigned char>& out, Step step) {
  stream.next_in = in.data();
  stream.avail_in = static_cast<unsigned>(in.size());
  stream.next_out = out.data();
  stream.avail_out = static_cast<unsigned>(out.size());
  const auto status = step();
  in = in.last(stream.avail_in);
  out = out.last(stream.avail_out);
  return status;
}

class Gunzip final : public Decompressor {
 public:
  Gunzip(ByteSource& stored, const std::string& name) : Decompressor(stored, name) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  ~Gunzip() override { inflateEnd(&stream_); }

 private:
  bool expand(std::span<unsigned char>& in, std::span<unsigned char>& out) override {
    if (member_ended_) {
      // Tapes and `dd` pad a file with zeros, which gzip accepts.
      in = {std::ranges::find_if(in, [](unsigned char byte) { return byte != 0; }), in.end()};
      if (in.empty()) return true;
      inflateReset(&stream_);
    }
    const int status = advance_stream(stream_, in, out, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    member_ended_ = status == Z_STREAM_END;
    if (status != Z_OK && status != Z_BUF_ERROR && !member_ended_)
      fail(stream_.msg != nullptr ? stream_.msg : zError(status));
    return member_ended_;
  }

  z_stream stream_{};
  bool member_ended_ = false;
};

class Unxz final : public Decompressor {
 public:
  Unxz(ByteSource& stored, const std::string& name) : Decompressor(stored, name) {
    if (lzma_stream_decoder(&stream_, UINT64_MAX, LZMA_CONCATENATED) != LZMA_OK) throw std::bad_alloc();
  }
  ~Unxz() override { lzma_end(&stream_); }

 private:
  bool expand(std::span<unsigned char>& in, std::span<unsigned char>& out) override {
    const lzma_action action = in.empty() ? LZMA_FINISH : LZMA_RUN;
    const lzma_ret status = advance_stream(stream_, in, out, [&] { return lzma_code(&stream_, action); });
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (status != LZMA_OK && status != LZMA_BUF_ERROR && status != LZMA_STREAM_END)
      fail("it is not valid xz");
    return status == LZMA_STREAM_END;
  }

  lzma_stream stream_{};
};

class Unzstd final : public Decompressor {
 public:
  Unzstd(ByteSource& stored, const std::string& name) : Decompressor(stored, name) {
    if (!context_) throw std::bad_alloc();
    // For `zstd --long=31`. Of the window, only as much as the text fills takes memory.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  bool expand(std::span<unsigned char>& in, std::span<unsigned char>& out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t wanted = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_getErrorCode(wanted) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(wanted) != 0) fail(ZSTD_getErrorName(wanted));
    in = in.subspan(from.pos);
    out = out.subspan(to.pos);
    return wanted == 0;
  }

  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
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
  if (zstd) return std::make_unique<Unzstd>(stored, name);
  if (magic == "\xfd\x37zX") return std::make_unique<Unxz>(stored, name);
  return nullptr;
}

}  // namespace gfsim
