#include "oracle/stalls.h"

namespace gfsim::oracle {

Stalls::Stalls(const Graph& graph, std::uint64_t seed)
    : sinks_(graph.blocks_with(Role::sink)), random_(seed) {
  for (const std::size_t sink : sinks_)
    slowest_period_ = std::max(slowest_period_, graph.blocks[sink].period);
}

bool Stalls::advance(Time now, bool model_rests, Machine& model, Machine& rtl) {
  if (model_rests ? !holds_ : now < spell_ends_) return false;
  holds_ = !holds_;
  // A short run may have only one stall, so the first is of the kind that backs everything up.
  const bool is_total = holds_ && (now == 0 || random_() % 4 == 0);
  spell_ends_ = now + (is_total ? Time{1} << 16 : (1 + random_() % 16) * slowest_period_);
  for (const std::size_t sink : sinks_) {
    constexpr std::array<std::uint64_t, 4> partial{0, 0, 1, never};
    const std::uint64_t credit = !holds_ ? never : is_total ? 0 : partial[random_() % partial.size()];
    model.drain(sink).allow(credit);
    rtl.drain(sink).allow(credit);
  }
  return true;
}

}  // namespace gfsim::oracle
