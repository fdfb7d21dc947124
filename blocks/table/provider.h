#pragma once

#include "blocks/queue/moves.h"
#include "blocks/table/sets.h"

namespace gfsim::providers {

template <class B>
class Table final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    if (ways_ != 0) return access_sets(now);
    move_tokens(now, in_, out_, [&](Token* token) { read(token, entry(now, key_.get(token)), true); });
    if (!writes_.connected) return;
    consume_tokens(writes_.reader(now), tokens,
                   [&](const Token* token) { entry(now, write_key_.get(token)) = write_value_.get(token); });
  }

  std::vector<Word> contents() const override { return {&values_[0], &values_[0] + entries_}; }

 private:
  enum Update : std::uint8_t { none, add, write, min, max };
  enum Allocation : std::uint8_t { always, by_reads, by_writes };

  Word& entry(Time now, Word key) {
    if (key >= entries_) refuse(now, "a key that has no entry", key);
    return values_[key];
  }

  void read(Token* token, Word& stored, bool hit) {
    const Word before = stored, operand = (operand_.count == 0 ? 1 : operand_.get(token)) & value_.mask();
    if (update_ == add) stored = (before + operand) & value_.mask();
    if (update_ == write) stored = operand;
    if (update_ == min) stored = std::min(before, operand);
    if (update_ == max) stored = std::max(before, operand);
    value_.set(token, before);
    if (hit_.count != 0) hit_.set(token, hit ? 1 : 0);
  }

  // One access in an epoch, and a write goes first.
  void access_sets(Turn& now) {
    if (writes_.connected && writes_->can_pop(now)) {
      consume_tokens(writes_.reader(now, 1), tokens, [&](const Token* token) {
        const Word key = write_key_.get(token);
        const bool allocates = allocate_ != by_reads;
        if (const auto entry = sets_.find(key, allocates); entry || allocates)
          values_[entry ? *entry : sets_.insert(key)] = write_value_.get(token);
      });
      return now.again(in_->can_pop(now));
    }
    for (auto in = in_.reader(now, 1); in.ready() && out_->can_push(now);) {
      Token* token = in.pop();
      look_up(token);
      out_->push(now, token);
    }
  }

  void look_up(Token* token) {
    const Word key = key_.get(token);
    if (const auto entry = sets_.find(key, true)) return read(token, values_[*entry], true);
    Word value = 0;
    read(token, value, false);
    if (allocate_ != by_writes) values_[sets_.insert(key)] = value;
  }

  Port<B, "in"> in_{site};
  Port<B, "writes"> writes_{site};
  Port<B, "out"> out_{site};
  Number<B, "entries"> entries_{site};
  Number<B, "ways"> ways_{site};
  Number<B, "update"> update_{site};
  Number<B, "allocate"> allocate_{site};
  Bits<B, "key"> key_{site};
  Bits<B, "value"> value_{site};
  Bits<B, "operand"> operand_{site};
  Bits<B, "hit"> hit_{site};
  Bits<B, "write_key"> write_key_{site};
  Bits<B, "write_value"> write_value_{site};

  Zeroed<Word> values_{entries_};
  LruSets sets_{entries_, ways_};
};

}  // namespace gfsim::providers
