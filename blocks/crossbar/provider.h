#pragma once

#include "blocks/merge/arbiter.h"

namespace gfsim::providers {

template <class B>
class Crossbar final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    const auto choose = [&](const Token* token) {
      const Word choice = by_.get(token);
      if (choice >= outputs_) refuse(now, "a token for an output that does not exist", choice);
      return choice;
    };
    arbiter_.move(now, choose);
  }

 private:
  Arbiter<B> arbiter_{site};
  Number<B, "out", ".count"> outputs_{site};
  Bits<B, "by"> by_{site};
};

}  // namespace gfsim::providers
