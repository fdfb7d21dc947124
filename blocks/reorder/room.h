// A keyed reorder that filled up with later tokens would block the one that it waits for. So, as in hardware,
// a token takes its entry before others can overtake it: freezing puts a `credit` there, named
// <reorder>_room.
#pragma once

#include "sim/graph.h"

namespace gfsim {

struct Released : Payload {
  Released() : Payload("Released") {}
  NamedField count = add("count", 16);
};

// Does nothing if no token can overtake another, or if there is no queue that just the reorder's tokens all
// pass.
void reserve_reorder_room(Graph& graph, std::size_t reorder);

// Keeps the credits of such a block equal to its reorder's entries.
void follow_reorder_room(Follower& credit);

}  // namespace gfsim
