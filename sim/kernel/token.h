// Tokens move as pointers. Each has one owner, who passes it on or gives it back to the pool.
#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "sim/types.h"
#include "support/error.h"

namespace gfsim {

inline constexpr std::size_t max_token_bytes = std::size_t{512} << 20;  // in one machine

struct Token {
  Word* words() { return reinterpret_cast<Word*>(this + 1); }
  const Word* words() const { return reinterpret_cast<const Word*>(this + 1); }

  // Of a payload that lies in a machine of C++ providers.
  static Token* of(const Word* payload) { return reinterpret_cast<Token*>(const_cast<Word*>(payload)) - 1; }

  // For the block that holds the token; none of this is payload.
  Token* next;
  std::uint64_t order;
  std::uint32_t lane, pending;
  std::uint32_t event;  // its latest in a recorded run; 0 in one that was just made
};

// A FIFO that is linked through its tokens, so it needs no storage.
class TokenList {
 public:
  TokenList() = default;
  TokenList(const TokenList&) = delete;
  TokenList& operator=(const TokenList&) = delete;

  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  Token* front() const { return head_; }

  void push(Token* token) {
    *end_ = token;
    end_ = &token->next;
    ++size_;
  }

  // For a list that is sorted by `order`.
  void insert_in_order(Token* token) {
    Token** link = &head_;
    while (link != end_ && (*link)->order < token->order) link = &(*link)->next;
    if (link == end_) return push(token);
    token->next = *link;
    *link = token;
    ++size_;
  }

  Token* pop() {
    Token* token = head_;
    head_ = token->next;
    end_ = --size_ == 0 ? &head_ : end_;
    return token;
  }

 private:
  Token* head_ = nullptr;
  Token** end_ = &head_;
  std::size_t size_ = 0;
};

// Every token has room for the widest payload of its machine.
class TokenPool {
 public:
  explicit TokenPool(std::size_t max_words) : token_bytes_(sizeof(Token) + max_words * sizeof(Word)) {}

  // A token of zeros. It keeps the identity of the one that it is made `from`.
  Token* make(std::size_t words, const Token* from = nullptr) {
    Token* token = take();
    token->event = from != nullptr ? from->event : 0;
    token->words()[0] = 0;
    if (words > 1) std::memset(token->words(), 0, words * sizeof(Word));
    return token;
  }

  Token* copy(const Token* original, std::size_t words) {
    Token* token = take();
    token->event = original->event;
    token->words()[0] = original->words()[0];
    if (words > 1) std::memcpy(token->words(), original->words(), words * sizeof(Word));
    return token;
  }

  // Those that are free too.
  void for_each(auto&& visit) {
    for (const auto& slab : slabs_) {
      for (std::size_t i = 0; i < slab_tokens; ++i)
        visit(*reinterpret_cast<Token*>(slab.get() + i * token_bytes_));
    }
  }

  void release(Token* token) {
    token->next = free_;
    free_ = token;
  }

 private:
  static constexpr std::size_t slab_tokens = 32;

  Token* take() {
    if (free_ == nullptr) [[unlikely]] {
      grow();
    }
    Token* token = free_;
    free_ = token->next;
    return token;
  }

  // Only until the machine has first been as full as it gets.
  [[gnu::noinline]] void grow() {
    if (slabs_.size() * slab_tokens * token_bytes_ >= max_token_bytes) {
      throw Error("the tokens in one machine, and those fed to it ahead of time, pass the limit of 512 MiB");
    }
    std::byte* slab = slabs_.emplace_back(new std::byte[slab_tokens * token_bytes_]).get();
    for (std::size_t i = slab_tokens; i-- > 0;) release(new (slab + i * token_bytes_) Token{});
  }

  Token* free_ = nullptr;
  std::size_t token_bytes_;
  std::vector<std::unique_ptr<std::byte[]>> slabs_;
};

}  // namespace gfsim
