#pragma once

#include "blocks/pipeline/stages.h"

namespace gfsim::providers {

template <class B>
class Memory final : public Block {
 public:
  explicit Memory(const Site& site) : Block(site) {
    for (std::size_t port = 0; port < in_.count; ++port)
      stages_[port].set_up(site.gauges("stages")[port], ticks(site.number("latency")));
  }

  void work(Turn& now) {
    for (std::size_t port = 0; port < in_.count; ++port) {
      stages_[port].advance(
          *this, now, in_.reader(now, port, out_.rate), out_[port],
          [&](const Token* request) { return claim_bank(now, address_.get(request)); },
          [&](Token* request) { access(now, request); });
    }
  }

  std::vector<Word> contents() const override {
    std::vector<Word> words(&cells_[0], &cells_[0] + words_);
    for (Word& word : words) word ^= init_;
    return words;
  }

 private:
  enum Answer : std::uint8_t { new_word, old_word };

  std::uint32_t bank_of(Word address) const {
    return static_cast<std::uint32_t>(address) % static_cast<std::uint32_t>(banks_);
  }

  bool claim_bank(Time now, Word address) {
    if (address >= words_) refuse(now, "an address past the end of the memory", address);
    Time& free_at = bank_free_at_[bank_of(address)];
    if (free_at > now) {
      wake_at(now, free_at);
      return false;
    }
    free_at = now + busy_ticks_;
    return true;
  }

  void access(Time now, Token* request) {
    const Word address = address_.get(request);
    note(&WaitNotes::takes, now, request, bank_of(address));
    note(&WaitNotes::frees, now, request, bank_of(address));
    // Without a branch, because reads and writes come in no order that a processor could predict.
    const Word before = cells_[address] ^ init_;
    const Word change = (before ^ data_.get(request)) & -Word{write_.get(request) != 0};
    cells_[address] ^= change;
    const Word answer = answer_ == old_word ? before : before ^ change;
    result_.count != 0 ? result_.set(request, answer) : data_.set(request, answer);
  }

  Ports<B, "in"> in_{site};
  Ports<B, "out"> out_{site};
  Number<B, "words"> words_{site};
  Number<B, "banks"> banks_{site};
  Number<B, "init"> init_{site};
  Number<B, "answer"> answer_{site};
  Bits<B, "address"> address_{site};
  Bits<B, "write"> write_{site};
  Bits<B, "data"> data_{site};
  Bits<B, "result"> result_{site};

  const Time busy_ticks_ = ticks(site.number("bank_cycles"));
  PerElement<B, "in", Stages> stages_{site};
  Zeroed<Word> cells_{words_};  // each word XOR `init`, so that untouched pages cost nothing
  Zeroed<Time> bank_free_at_{banks_};
};

}  // namespace gfsim::providers
