#include "sim/queue.h"

namespace gfsim {

SimQueue::SimQueue(const QueueShape& shape, Time period, Kernel& kernel, std::uint64_t producer_bit,
                   std::uint64_t consumer_bit)
    : latency_ticks_(shape.latency * period),
      refill_ticks_(shape.refill ? 0 : period),
      push_duties_(latency_ticks_ > 1 ? slow : 0),
      pop_duties_(refill_ticks_ > 1 ? slow : 0),
      rate_(shape.rate),
      period_(period),
      kernel_(kernel),
      slots_(shape.depth) {
  for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i].next = &slots_[(i + 1) % slots_.size()];
  head_ = tail_ = slots_.data();
  consumer_ = {mask_for(latency_ticks_), consumer_bit};
  producer_ = {mask_for(refill_ticks_), producer_bit};
}

std::uint64_t* SimQueue::mask_for(Time delay) {
  if (delay == 0) return &kernel_.due;
  return delay == 1 ? &kernel_.next : &unread_mask_;
}

std::size_t SimQueue::size() const {
  if (empty()) return 0;
  return static_cast<std::size_t>(tail_ - head_) + (tail_ > head_ ? 0 : slots_.size());
}

Time SimQueue::active_until() const {
  Time end = 0;
  for (const Slot& slot : slots_) {
    if (slot.token == nullptr) continue;
    const bool held = slot.free_at == never;
    end = std::max(end, 1 + (held ? slot.visible_at - latency_ticks_ : slot.free_at - refill_ticks_));
  }
  return end;
}

void SimQueue::tap(Transfer transfer, Tap& tap) {
  const bool push = transfer == Transfer::push;
  (push ? push_taps_ : pop_taps_).push_back(&tap);
  (push ? push_duties_ : pop_duties_) |= slow;
}

}  // namespace gfsim
