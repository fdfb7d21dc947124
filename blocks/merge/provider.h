#pragma once

#include "blocks/merge/arbiter.h"

namespace gfsim::providers {

template <class B>
class Merge final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    arbiter_.move(now, [](const Token*) { return std::size_t{0}; });
  }

 private:
  Arbiter<B> arbiter_{site};
};

}  // namespace gfsim::providers
