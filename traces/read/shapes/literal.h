#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace gfsim::pto {

// The text between two gaps. It is mostly short, and is then compared as a few words, with no call.
class Literal {
 public:
  Literal() = default;
  explicit Literal(std::string_view text) : text_(text) {
    const std::size_t size = text.copy(reinterpret_cast<char*>(head_.data()), sizeof head_);
    std::memset(mask_.data(), 0xff, size);
  }

  std::string_view view() const { return text_; }

  // Moves `text` past this, if it starts with it. It must be padded, as a JsonCursor's is.
  bool take(std::string_view& text) const {
    if (text.size() < text_.size()) return false;
    if (text_.size() > sizeof head_) {
      if (std::memcmp(text.data(), text_.data(), text_.size()) != 0) return false;
    } else if ((difference(text, 0) | difference(text, 1) | difference(text, 2)) != 0) {
      return false;
    }
    text.remove_prefix(text_.size());
    return true;
  }

 private:
  std::uint64_t difference(std::string_view text, std::size_t index) const {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + index * sizeof word, sizeof word);
    return (word ^ head_[index]) & mask_[index];
  }

  std::string_view text_;
  std::array<std::uint64_t, 3> head_{}, mask_{};
};

}  // namespace gfsim::pto
