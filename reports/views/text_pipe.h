// Formats large amounts of text while another thread writes them.
#pragma once

#include <charconv>
#include <limits>

#include "support/output.h"
#include "support/relay.h"

namespace gfsim {

class TextPipe {
 public:
  explicit TextPipe(TextSink& out)
      : relay_([&out](Buffer& full) { out.write({full.bytes.data(), full.used}); }) {}

  // Appends strings and whole numbers.
  template <class... Parts>
  [[gnu::always_inline]] void put(const Parts&... parts) {
    const std::size_t most = (most_bytes(parts) + ...);
    if (static_cast<std::size_t>(end_ - next_) < most) start_buffer(most);
    char* at = next_;
    ((at = append(at, parts)), ...);
    next_ = at;
  }

  void finish() {
    send();
    relay_.finish();
  }

 private:
  struct Buffer {
    std::string bytes;
    std::size_t used = 0;
  };
  static constexpr std::size_t buffer_bytes = std::size_t{1} << 18;
  static constexpr std::size_t max_digits = std::numeric_limits<std::uint64_t>::digits10 + 1;

  static std::size_t most_bytes(std::string_view text) { return text.size(); }
  static std::size_t most_bytes(std::uint64_t /*number*/) { return max_digits; }
  [[gnu::always_inline]] static char* append(char* at, std::string_view text) {
    return at + text.copy(at, text.size());
  }
  static char* append(char* at, std::uint64_t number) {
    return std::to_chars(at, at + max_digits, number).ptr;
  }

  void send() {
    if (next_ == nullptr) return;
    relay_.next().used = static_cast<std::size_t>(next_ - relay_.next().bytes.data());
    next_ = end_ = nullptr;
    relay_.send();
  }

  [[gnu::noinline]] void start_buffer(std::size_t bytes) {
    send();
    std::string& buffer = relay_.next().bytes;
    buffer.resize(std::max(bytes, buffer_bytes));
    next_ = buffer.data();
    end_ = next_ + buffer.size();
  }

  char *next_ = nullptr, *end_ = nullptr;
  Relay<Buffer> relay_;
};

}  // namespace gfsim
