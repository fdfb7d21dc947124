#pragma once

#include <utility>

#include "blocks/join/pieces.h"
#include "sim/kernel/ports.h"

namespace gfsim::providers {

template <class B>
class Adapt final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) { direction_ == widen ? pack(now) : unpack(now); }

 private:
  enum Way : std::uint8_t { widen, narrow };

  void pack(Turn& now) {
    auto in = in_.reader(now);
    auto out = out_.writer(now);
    while (in.ready() && (part_ + 1 < ratio_ || out.ready())) {
      if (part_ == 0) whole_ = tokens.make(out_.words);
      Token* part = in.pop();
      pieces_.gather(part_, part, whole_);
      tokens.release(part);
      if (count_part(now)) out.push(whole_);
    }
  }

  void unpack(Turn& now) {
    auto in = in_.reader(now);
    auto out = out_.writer(now);
    while (in.ready() && out.ready()) {
      Token* part = tokens.make(out_.words, in.front());
      pieces_.scatter(part_, in.front(), part);
      out.push(part);
      if (count_part(now)) tokens.release(in.pop());
    }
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
