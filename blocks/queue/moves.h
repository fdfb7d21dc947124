// The loops that most providers are made of.
#pragma once

#include "sim/kernel/ports.h"

namespace gfsim::providers {

// Moves tokens in order while `may_pass` agrees and there is room. `change` sees each.
void move_tokens(Turn& now, auto& from, auto& to, auto&& may_pass, auto&& change) {
  auto in = from.reader(now, to.rate);
  while (in.ready() && may_pass(in.front()) && to->can_push(now)) {
    Token* token = in.pop();
    change(token);
    to->push(now, token);
  }
}

void move_tokens(Turn& now, auto& from, auto& to, auto&& change) {
  move_tokens(now, from, to, [](const Token*) { return true; }, change);
}

// Pops tokens, and gives each back to the pool once `read` has seen it.
void consume_tokens(auto in, TokenPool& pool, auto&& read) {
  while (in.ready()) {
    Token* token = in.pop();
    read(token);
    pool.release(token);
  }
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
