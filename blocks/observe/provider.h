#pragma once

#include "sim/kernel/binding.h"

namespace gfsim::providers {

// It only names a queue. Transfers are recorded by taps on the machine, which work in every back end.
template <class B>
class Observe final : public Block {
 public:
  using Block::Block;
  void work(Turn& /*now*/) {}
};

}  // namespace gfsim::providers
