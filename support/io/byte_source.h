// The stages that InputFile is made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace gfsim {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills `buffer` unless the bytes end first.
  std::size_t read(char* buffer, std::size_t capacity);
  // The first bytes, which stay unread. Only for a source that has not been read yet.
  std::string_view peek(std::size_t count);
  void skip_peeked(std::size_t count) { ahead_taken_ += count; }
  // Up to `count` of the last bytes, if they can be had out of turn.
  virtual std::string peek_last(std::size_t /*count*/) const { return {}; }
  std::uint64_t position() const { return position_; }

 protected:
  // Makes `bytes` the next to be read.
  void put_ahead(std::string bytes) { ahead_ = std::move(bytes); }

 private:
  // At least one byte, or none at the end.
  virtual std::size_t produce(char* buffer, std::size_t capacity) = 0;

  std::string ahead_;
  std::size_t ahead_taken_ = 0;
  std::uint64_t position_ = 0;
  bool ended_ = false;
};

// What `stored` expands to, or null if it is not compressed. `name` is for messages.
std::unique_ptr<ByteSource> decompress(ByteSource& stored, const std::string& name);

}  // namespace gfsim
