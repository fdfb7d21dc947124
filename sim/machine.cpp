#include "sim/machine.h"

#include <algorithm>

namespace gfsim {
namespace {

std::size_t widest_payload_words(const Graph& graph) {
  std::size_t words = 1;
  for (const Layout& layout : graph.layouts) words = std::max<std::size_t>(words, layout.words());
  return words;
}

}  // namespace

Machine::Machine(FrozenGraph graph)
    : graph_(std::move(graph)), tokens_(widest_payload_words(*graph_)), gauges_(graph_->gauges.size()) {
  for (const std::size_t source : graph_->blocks_with(Role::source)) {
    const BlockView view(*graph_, graph_->blocks[source]);
    feeds_.try_emplace(source, tokens_, view.number("out.words"), view.number("out.rate"));
  }
  for (const std::size_t sink : graph_->blocks_with(Role::sink)) drains_.try_emplace(sink);
}

void Machine::watch_level(std::size_t queue, LevelTap& level) {
  watch(queue, Transfer::push, [&level](Time now, const Word*) { level.change(now, 1, 0); });
  watch(queue, Transfer::pop, [&level](Time now, const Word*) { level.change(now, 0, 1); });
}

void Machine::note_waits(std::size_t /*block*/, WaitNotes& /*notes*/) {
  throw Error(
      "the RTL shows its transfers, but not why tokens wait, nor which is which unless a trace fills their "
      "field `id`; check it with `gfsim compare --rtl`, and take this report from another back end");
}

bool Machine::starved() const {
  return std::ranges::any_of(feeds_, [](const auto& entry) { return entry.second.starved(); });
}

Status Machine::resting_status() const {
  for (const auto& [source, feed] : feeds_) {
    if (!feed.backlog.empty()) return Status::deadlocked;
  }
  for (std::size_t queue = 0; queue < graph_->queues.size(); ++queue) {
    if (!graph_->queues[queue].may_rest && tokens_in(queue) > 0) return Status::deadlocked;
  }
  for (std::size_t i = 0; i < gauges_.size(); ++i) {
    if (graph_->gauges[i].spec->drains && gauges_[i].level() > 0) return Status::deadlocked;
  }
  return Status::finished;
}

}  // namespace gfsim
