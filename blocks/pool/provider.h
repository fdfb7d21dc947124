#pragma once

#include "blocks/queue/moves.h"
#include "sim/kernel/id_pool.h"

namespace gfsim::providers {

template <class B>
class Pool final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    const auto take_back = [&](const Token* token) {
      const Word id = returned_id_.get(token);
      if (id >= ids_ || !free_.is_taken(id)) refuse(now, "the return of an id that is not out", id);
      free_.give_back(id);
      taken_.leave(now);
    };
    const auto hand_out = [&](Token* token) {
      id_.set(token, free_.take());
      taken_.enter(now);
    };
    consume_tokens(returned_.reader(now), tokens, take_back);
    move_tokens(now, in_, out_, [&](const Token*) { return taken_.level() < ids_; }, hand_out);
  }

 private:
  Port<B, "in"> in_{site};
  Port<B, "returned"> returned_{site};
  Port<B, "out"> out_{site};
  Number<B, "ids"> ids_{site};
  Bits<B, "id"> id_{site};
  Bits<B, "returned_id"> returned_id_{site};
  Gauge& taken_ = *site.gauges("taken");

  IdPool free_{ids_};
};

}  // namespace gfsim::providers
