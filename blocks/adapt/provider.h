#pragma once

#include "blocks/join/pieces.h"
#include "sim/ports.h"

namespace gfsim::providers {

template <class B>
class Adapt final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) { direction_ == widen ? pack(now) : unpack(now); }

 private:
  enum Way : std::uint8_t { widen, narrow };

  void pack(Turn& now) {
    std::size_t pushed = 0;
    for (std::size_t popped = 0; popped < in_.rate && in_->can_pop(now); ++popped) {
      const bool is_last = part_ + 1 == ratio_;
      if (is_last && pushed == out_.rate) break;
      if (is_last && !out_->can_push(now)) return;
      if (part_ == 0) whole_ = tokens.make(out_.words);
      Token* part = in_->pop(now);
      pieces_.gather(part_, part, whole_);
      tokens.release(part);
      if (!count_part(now)) continue;
      out_->push(now, whole_);
      ++pushed;
    }
    now.again(in_->can_pop(now));
  }

  void unpack(Turn& now) {
    std::size_t popped = 0;
    for (std::size_t pushed = 0; pushed < out_.rate && popped < in_.rate && in_->can_pop(now); ++pushed) {
      if (!out_->can_push(now)) return;
      Token* part = tokens.make(out_.words, in_->front());
      pieces_.scatter(part_, in_->front(), part);
      out_->push(now, part);
      if (!count_part(now)) continue;
      tokens.release(in_->pop(now));
      ++popped;
    }
    now.again(in_->can_pop(now));
  }

  // Returns whether it was the last of its wide token.
  bool count_part(Time now) {
    parts_.enter(now);
    if (++part_ < ratio_) return false;
    parts_.leave(now, std::exchange(part_, 0));
    return true;
  }

  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Number<B, "ratio"> ratio_{site};
  Number<B, "direction"> direction_{site};
  Pieces pieces_{site.list("pieces"), ratio_};
  Gauge& parts_ = *site.gauges("parts");

  Token* whole_ = nullptr;
  std::size_t part_ = 0;
};

}  // namespace gfsim::providers
