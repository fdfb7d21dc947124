#pragma once

#include <utility>

#include "sim/kernel/binding.h"

namespace gfsim::providers {

// Tokens by their keys: a hash table that is chained through the tokens. Keys count up, so few chains meet.
class KeyedTokens {
 public:
  explicit KeyedTokens(std::size_t entries) : mask_(std::bit_ceil(entries) - 1), chains_(mask_ + 1) {}

  bool has(Word key) const { return link_to(key) != nullptr; }

  // No token has that key yet.
  void insert(Word key, Token* token) {
    token->order = key;
    token->next = std::exchange(chains_[key & mask_], token);
  }

  Token* remove(Word key) {
    Token*& link = link_to(key);
    return std::exchange(link, link->next);
  }

 private:
  Token*& link_to(Word key) const {
    Token** link = &chains_[key & mask_];
    while (*link != nullptr && (*link)->order != key) link = &(*link)->next;
    return *link;
  }

  std::size_t mask_;
  Zeroed<Token*> chains_;
};

}  // namespace gfsim::providers
