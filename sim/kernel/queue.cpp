#include "sim/kernel/queue.h"

namespace gfsim {
namespace {

template <class Function>
Tap* keep_tap(std::vector<std::unique_ptr<Tap>>& owned, Function function) {
  return owned.emplace_back(std::make_unique<FunctionTap<Function>>(function)).get();
}

}  // namespace

SimQueue::SimQueue(const Wiring& wiring, Kernel& kernel, std::size_t producer_slot, std::size_t consumer_slot)
    : wiring_(wiring), kernel_(kernel), producer_slot_(producer_slot), slots_(wiring.depth) {
  for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i].next = &slots_[(i + 1) % slots_.size()];
  // Setting the consumer's timer as a tap spares the other queues a test in each push.
  if ((wiring.consumer_due | wiring.consumer_next) == 0) {
    tap(Transfer::push,
        *keep_tap(own_taps_, [&kernel, latency = wiring.latency, consumer_slot](Time now, const Word*) {
          kernel.wake_at(now, now + latency, consumer_slot);
        }));
  }
}

void SimQueue::lend(Transfer transfer, End& end) {
  end = {slots_.data(), this};
  (transfer == Transfer::push ? tail_ : head_) = &end;
}

std::size_t SimQueue::size() const {
  const Slot *head = head_->slot, *tail = tail_->slot;
  if (head->visible_at == never) return 0;
  return static_cast<std::size_t>(tail - head) + (tail > head ? 0 : slots_.size());
}

Time SimQueue::active_until() const {
  Time end = 0;
  for (const Slot& slot : slots_) {
    if (slot.token == nullptr) continue;
    const bool held = slot.free_at == never;
    end = std::max(end, 1 + (held ? slot.visible_at - wiring_.latency : slot.free_at - wiring_.refill));
  }
  return end;
}

void SimQueue::tap(Transfer transfer, Tap& tap) {
  Tap*& attached = transfer == Transfer::push ? push_tap_ : pop_tap_;
  const auto both = [earlier = attached, &tap](Time now, const Word* token) {
    earlier->see(now, token);
    tap.see(now, token);
  };
  attached = attached == nullptr ? &tap : keep_tap(own_taps_, both);
  for (Slot& slot : slots_) {
    slot.push_is_tapped = push_tap_ != nullptr;
    slot.pop_duties |= pop_tap_ != nullptr ? tell_tap : 0;
  }
}

}  // namespace gfsim
