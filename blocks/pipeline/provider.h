#pragma once

#include "blocks/pipeline/stages.h"

namespace gfsim::providers {

template <class B>
class Pipeline final : public Block {
 public:
  explicit Pipeline(const Site& site) : Block(site) {
    stages_.set_up(*site.gauges("stages"), ticks(site.number("stages")));
  }

  void work(Turn& now) {
    stages_.advance(
        *this, now, in_.reader(now, out_.rate), *out_, [](const Token*) { return true; }, [](Token*) {});
  }

 private:
  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Stages stages_;
};

}  // namespace gfsim::providers
