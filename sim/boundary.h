// Where a machine meets the program that runs it.
#pragma once

#include "sim/kernel/token.h"

namespace gfsim {

// The tokens that a source has yet to offer.
class Feed {
 public:
  Feed(TokenPool& pool, std::size_t words, std::size_t rate) : pool_(pool), words_(words), rate_(rate) {}

  // Appends a token of zeros, to be filled in before the machine runs again.
  Word* append() {
    Token* token = pool_.make(words_);
    backlog.push(token);
    changed = true;
    return token->words();
  }

  // From now on the machine does not wait for this feed. Tokens appended later arrive at that time.
  void close() { open_ = false; }
  // See Machine::reopen.
  void reopen() { open_ = true; }
  bool is_open() const { return open_; }
  // Whether the next epoch could depend on tokens that have not been appended yet.
  bool starved() const { return backlog.size() < rate_ && open_; }

  TokenList backlog;
  bool changed = false;

 private:
  TokenPool& pool_;
  std::size_t words_, rate_;
  bool open_ = true;
};

// Back-pressure on a sink. Its tokens are seen by tapping its queue.
struct Drain {
  // Lets the sink take `tokens` more, and then none.
  void allow(std::uint64_t tokens) {
    credit = tokens;
    changed = true;
  }

  std::uint64_t credit = never;
  bool changed = false;
};

}  // namespace gfsim
