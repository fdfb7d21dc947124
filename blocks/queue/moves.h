// The loops that most providers are made of. Each returns whether a rate left tokens for the next epoch.
#pragma once

#include "sim/ports.h"

namespace gfsim::providers {

// Moves tokens in order, up to the lower rate, while `is_open()` and there is room. `change` sees each.
bool move_tokens(Turn& now, auto& in, auto& out, auto&& is_open, auto&& change) {
  const std::size_t width = std::min<std::size_t>(in.rate, out.rate);
  std::size_t moved = 0;
  do {
    if (!in->can_pop(now) || !is_open() || !out->can_push(now)) return false;
    Token* token = in->pop(now);
    change(token);
    out->push(now, token);
  } while (++moved < width);
  return in->has_more_than(width, now);
}

bool move_tokens(Turn& now, auto& in, auto& out, auto&& change) {
  return move_tokens(now, in, out, [] { return true; }, change);
}

// Pops tokens up to the rate, and gives each back to the pool once `read` has seen it.
bool consume_tokens(Turn& now, auto&& in, TokenPool& pool, auto&& read) {
  std::size_t consumed = 0;
  do {
    if (!in->can_pop(now)) return false;
    Token* token = in->pop(now);
    read(token);
    pool.release(token);
  } while (++consumed < in->rate());
  return in->has_more_than(in->rate(), now);
}

// How many tokens every one of the ports offers.
std::size_t available_on_all(Time now, auto& ports) {
  std::size_t count = ports.rate;
  for (std::size_t port = 0; port < ports.count && count > 0; ++port) {
    count = std::min(count, ports[port].available(now));
  }
  return count;
}

}  // namespace gfsim::providers
