#include "backends/run/warm_up.h"

#include <utility>

#include "support/threads/cancellation.h"

namespace gfsim {

void warm_up(Machine& machine, std::size_t source, const pto::chip::FeedContext& context,
             std::size_t at_once) {
  using namespace pto::chip;
  constexpr std::size_t batch = 1024;
  Feed& feed = machine.feed(source);
  // Returns false once the unit has no transfer left.
  const auto send_next = [&](std::span<const Step>& rest, std::size_t unit) {
    for (; !rest.empty(); rest = rest.subspan(1)) {
      const Form& form = context.program.forms[rest[0].form];
      if (rest[0].unit != unit || form.actions[form.main_action].role != pto::chip::Role::transfer) continue;
      Word* token = feed.append();
      std::copy_n(context.pattern(rest[0].form, form.main_action), context.vocabulary.words, token);
      context.vocabulary.address.set(token, rest[0].address);
      rest = rest.subspan(1);
      return true;
    }
    return false;
  };
  const std::vector<pto::chip::Block>& blocks = context.program.blocks;
  for (std::size_t first = 0; first < blocks.size(); first += at_once) {
    std::vector<std::span<const Step>> units;
    for (std::size_t block = first; block < std::min(first + at_once, blocks.size()); ++block)
      units.insert(units.end(), unit_count, blocks[block].steps);
    for (bool sent = true; std::exchange(sent, false);) {
      for (std::size_t i = 0; i < units.size(); ++i) sent = send_next(units[i], i % unit_count) || sent;
      if (sent && feed.backlog.size() < batch) continue;
      throw_if_cancelled();
      machine.run();
    }
  }
  machine.restart_clock();
}

}  // namespace gfsim
