// What a block says about why its tokens wait. Queues and gauges speak for themselves, so a block notes only
// what they cannot show. Nothing listens in a plain run.
#pragma once

#include "sim/kernel/token.h"
#include "sim/observer.h"

namespace gfsim {

// Each call comes within the block's turn. It is virtual so that a specialized library needs no symbol from
// the program that loads it.
class WaitNotes {
 public:
  virtual ~WaitNotes() = default;

  // The lane with this gauge works on the token until `end`.
  virtual void serves(Time now, Token* token, const Gauge& lane, Time end) = 0;
  // The token cannot leave the block before `end`.
  virtual void delays(Time now, Token* token, Time end) = 0;
  // The token itself said that it was not to enter the machine before now.
  virtual void held_back(Time now, Token* token) = 0;
  // The waiter needed `by`, which has just come, and now needs no other.
  virtual void wakes(Time now, Token* waiter, const Token* by) = 0;
  // What `explain` calls the wait that was last noted for the token: the cause `<block>:<reason>` of the
  // graph's description. Reasons run from 1 to 63.
  virtual void because(Time now, Token* token, Word reason) = 0;
  // The token moves within the block. A gauge that it enters next is what it may have waited for.
  virtual void moves(Time now, Token* token) = 0;
  // For room that has no gauge, or a count that goes by key: the token that frees it, and one that needs it.
  virtual void frees(Time now, const Token* token, Word place) = 0;
  virtual void frees_from(Time now, const Token* token, Word place, Time usable) = 0;
  virtual void takes(Time now, Token* token, Word place) = 0;
};

}  // namespace gfsim
