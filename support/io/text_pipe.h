// Formats large amounts of text while another thread writes them.
#pragma once

#include "support/io/text_buffer.h"
#include "support/output.h"
#include "support/threads/pipeline.h"

namespace gfsim {

class TextPipe {
 public:
  explicit TextPipe(TextSink& out)
      : writing_(buffers_.size(), {[this, &out](std::size_t slot) {
                   out.write(buffers_[slot].text());
                   buffers_[slot].clear();
                 }}) {}

  // As TextBuffer::put.
  template <class... Parts>
  [[gnu::always_inline]] void put(const Parts&... parts) {
    buffer_->put(parts...);
    if (buffer_->text().size() >= bytes_at_a_time) [[unlikely]]
      send_whole_pieces();
  }

  void finish() {
    writing_.push();
    writing_.finish();
  }

 private:
  static constexpr std::size_t bytes_at_a_time = 4 * output_piece_bytes;

  [[gnu::noinline]] void send_whole_pieces() {
    const std::string rest = buffer_->take_last(buffer_->text().size() % output_piece_bytes);
    writing_.push();
    buffer_ = &buffers_[writing_.slot()];
    buffer_->put(rest);
  }

  std::array<TextBuffer, 8> buffers_;
  PipelineRun writing_;
  TextBuffer* buffer_ = &buffers_[writing_.slot()];
};

}  // namespace gfsim
