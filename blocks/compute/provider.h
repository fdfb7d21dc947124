#pragma once

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Compute final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    move_tokens(now, in_, out_, [&](Token* token) {
      function_.rewrite(token, targets_, rest_ == zero ? std::size_t{out_.words} : 0);
    });
  }

 private:
  enum Rest : std::uint8_t { kept, zero };

  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Formula<B, "function"> function_{site, site.list("targets")};
  List<B, "targets"> targets_{site};
  Number<B, "rest"> rest_{site};
};

}  // namespace gfsim::providers
