#pragma once

#include "blocks/pipeline/stages.h"

namespace gfsim::providers {

template <class B>
class Pipeline final : public Staged<B, "stages"> {
 public:
  using Staged<B, "stages">::Staged;

  void work(Turn& now) {
    this->advance(now, [](const Token*) { return true; }, [](Token*) {});
  }
};

}  // namespace gfsim::providers
