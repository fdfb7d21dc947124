#pragma once

#include "blocks/pipeline/stages.h"

namespace gfsim::providers {

template <class B>
class Memory final : public Staged<B, "latency"> {
 public:
  using Staged<B, "latency">::Staged;

  void work(Turn& now) {
    this->advance(
        now, [&](const Token* request) { return claim_bank(now, address_.get(request)); },
        [&](Token* request) { access(request); });
  }

  std::vector<Word> contents() const override { return {&cells_[0], &cells_[0] + words_}; }

 private:
  bool claim_bank(Time now, Word address) {
    if (address >= words_) this->refuse(now, "an address past the end of the memory", address);
    Time& free_at = bank_free_at_[static_cast<std::uint32_t>(address) % static_cast<std::uint32_t>(banks_)];
    if (free_at > now) {
      this->wake_at(now, free_at);
      return false;
    }
    free_at = now + busy_ticks_;
    return true;
  }

  // Without a branch, because reads and writes come in no order that a processor could predict.
  void access(Token* request) {
    Word& cell = cells_[address_.get(request)];
    cell ^= (cell ^ data_.get(request)) & -Word{write_.get(request) != 0};
    data_.set(request, cell);
  }

  Number<B, "words"> words_{this->site};
  Number<B, "banks"> banks_{this->site};
  Bits<B, "address"> address_{this->site};
  Bits<B, "write"> write_{this->site};
  Bits<B, "data"> data_{this->site};

  const Time busy_ticks_ = this->ticks(Number<B, "bank_cycles">(this->site));
  Zeroed<Word> cells_{words_};
  Zeroed<Time> bank_free_at_{banks_};
};

}  // namespace gfsim::providers
