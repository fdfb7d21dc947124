// Formats large amounts of text while another thread writes them.
#pragma once

#include "reports/text_buffer.h"
#include "support/output.h"
#include "support/relay.h"

namespace gfsim {

class TextPipe {
 public:
  explicit TextPipe(TextSink& out)
      : relay_([&out](TextBuffer& full) {
          out.write(full.text());
          full.clear();
        }) {}

  // As TextBuffer::put.
  template <class... Parts>
  [[gnu::always_inline]] void put(const Parts&... parts) {
    buffer_->put(parts...);
    if (buffer_->text().size() >= bytes_at_a_time) [[unlikely]]
      send_whole_pieces();
  }

  void finish() {
    relay_.send();
    relay_.finish();
  }

 private:
  static constexpr std::size_t bytes_at_a_time = 4 * output_piece_bytes;

  [[gnu::noinline]] void send_whole_pieces() {
    const std::string rest = buffer_->take_last(buffer_->text().size() % output_piece_bytes);
    relay_.send();
    buffer_ = &relay_.next();
    buffer_->put(rest);
  }

  Relay<TextBuffer> relay_;
  TextBuffer* buffer_ = &relay_.next();
};

}  // namespace gfsim
