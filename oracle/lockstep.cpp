#include "oracle/lockstep.h"

#include <fmt/format.h>

#include <utility>

#include "backends/rtl/backend.h"

namespace gfsim::oracle {
namespace {

// How long the RTL may stay busy once the model has nothing left to do, as while a synchronizer settles.
constexpr Time settling_cycles = 1024;

bool is_at_rest(Status status) { return status == Status::finished || status == Status::deadlocked; }

std::optional<BadToken> refusal_in(Machine& machine, Time until, Status& status) {
  try {
    status = machine.run(until);
    return std::nullopt;
  } catch (const BadToken& refusal) {
    return refusal;
  }
}

}  // namespace

Lockstep::Lockstep(const Backend& model, const Backend& rtl, std::uint64_t stall_seed)
    : Machine(model.graph),
      model_(model.instantiate()),
      rtl_(rtl.instantiate()),
      model_log_(*model_),
      rtl_log_(*rtl_) {
  for (const QueueNode& queue : graph_->queues) slowest_period_ = std::max(slowest_period_, queue.period);
  if (stall_seed != 0) stalls_.emplace(*graph_, stall_seed);
}

// This machine's backlogs are those of the model, followed by what has been appended since.
void Lockstep::share_input() {
  bool changed = false;
  for (auto& [source, feed] : feeds_) {
    const std::size_t shared = model_->feed(source).backlog.size();
    const Token* token = nullptr;
    for (std::size_t i = 0; feed.changed && i < feed.backlog.size(); ++i) {
      token = i == 0 ? feed.backlog.front() : token->next;
      if (i < shared) continue;
      const std::size_t words = graph_->blocks[source].binding.at("out.words");
      for (Machine* side : {model_.get(), rtl_.get()})
        std::copy_n(token->words(), words, side->feed(source).append());
    }
    changed = std::exchange(feed.changed, false) || changed;
    if (feed.is_open()) continue;
    for (Machine* side : {model_.get(), rtl_.get()}) side->feed(source).close();
  }
  for (auto& [sink, drain] : drains_) {
    if (!std::exchange(drain.changed, false)) continue;
    for (Machine* side : {model_.get(), rtl_.get()}) side->drain(sink).allow(drain.credit);
    changed = true;
  }
  if (!changed) return;
  status_ = Status::paused;
  rtl_rests_since_ = model_rests_since_ = never;
}

void Lockstep::follow_model() {
  for (auto& [source, feed] : feeds_) {
    while (feed.backlog.size() > model_->feed(source).backlog.size()) tokens_.release(feed.backlog.pop());
  }
  for (auto& [sink, drain] : drains_) drain.credit = model_->drain(sink).credit;
  for (std::size_t i = 0; i < gauges_.size(); ++i) {
    const EpochLog::Counts& counts = rtl_log_.gauge(i);
    if (counts.entered != 0) gauges_[i].enter(time_, counts.entered);
    if (counts.left != 0) gauges_[i].leave(time_, counts.left);
  }
}

Time Lockstep::next_event() {
  share_input();
  return is_at_rest(status_) ? never : time_;
}

void Lockstep::restart_clock() {
  model_->restart_clock();
  rtl_->restart_clock();
  time_ = 0;
  rtl_rests_since_ = model_rests_since_ = never;
}

Status Lockstep::run(Time until) {
  share_input();
  while (!starved() && time_ < until && (until != never || !is_at_rest(status_))) status_ = tick();
  if (starved()) return Status::needs_input;
  if (until == never && std::exchange(contents_may_differ_, false)) {
    for (std::size_t block = 0; block < graph_->blocks.size(); ++block) contents(block);
  }
  return status_;
}

Status Lockstep::tick() {
  if (stalls_ && stalls_->advance(time_, model_rests_, *model_, *rtl_))
    rtl_rests_since_ = model_rests_since_ = never;
  Status model = Status::paused, rtl = Status::paused;
  const std::optional<BadToken> model_refusal = refusal_in(*model_, time_ + 1, model);
  const std::optional<BadToken> rtl_refusal = refusal_in(*rtl_, time_ + 1, rtl);
  if (model_refusal || rtl_refusal) compare_refusals(model_refusal, rtl_refusal);

  const bool moved = !model_log_.empty() || !rtl_log_.empty();
  if (moved) {
    compare_logs(graph_->blocks.size());
    follow_model();
    model_log_.clear();
    rtl_log_.clear();
    contents_may_differ_ = true;
  }
  compare_activity(moved, model, rtl);
  ++time_;
  model_rests_ = is_at_rest(model);
  return model_rests_ && is_at_rest(rtl) && !(stalls_ && stalls_->holds_sinks()) ? model : Status::paused;
}

void Lockstep::compare_logs(std::size_t end_block) const {
  std::optional<RtlDivergence> divergence = first_difference(model_log_, rtl_log_, end_block);
  if (!divergence) return;
  divergence->cycle = time_;
  throw Diverged(std::move(*divergence));
}

// Always throws.
void Lockstep::compare_refusals(const std::optional<BadToken>& model,
                                const std::optional<BadToken>& rtl) const {
  const auto block_of = [&](const std::optional<BadToken>& refusal) {
    return refusal ? graph_->find_block(refusal->block) : graph_->blocks.size();
  };
  const std::size_t ours = block_of(model), theirs = block_of(rtl), first = std::min(ours, theirs);
  compare_logs(first);
  if (model && ours == theirs) throw BadToken(*model);
  throw Diverged({.kind = RtlDivergence::Kind::refusal,
                  .cycle = time_,
                  .block = graph_->blocks[first].path,
                  .fields = {{"error", ours == first ? 1U : 0U, theirs == first ? 1U : 0U}}});
}

// On its own, RTL that rests too soon would report a deadlock, and RTL that never rests would not end.
void Lockstep::compare_activity(bool moved, Status model, Status rtl) {
  const auto fail = [](Time cycle, bool model_is_busy) {
    throw Diverged({.kind = RtlDivergence::Kind::activity,
                    .cycle = cycle,
                    .fields = {{"busy", model_is_busy ? 1U : 0U, model_is_busy ? 0U : 1U}}});
  };
  if (moved && rtl_rests_since_ != never) fail(rtl_rests_since_, true);
  if (is_at_rest(rtl)) rtl_rests_since_ = std::min(rtl_rests_since_, time_);
  model_rests_since_ = is_at_rest(model) && !is_at_rest(rtl) ? std::min(model_rests_since_, time_) : never;
  if (model_rests_since_ != never && time_ - model_rests_since_ > settling_cycles * slowest_period_)
    fail(model_rests_since_ + 1, false);
  // With equal transfers, only a source that loses tokens can leave one side starved.
  if ((model == Status::needs_input) != (rtl == Status::needs_input)) fail(time_, rtl == Status::needs_input);
}

std::vector<Word> Lockstep::contents(std::size_t block) const {
  std::vector<Word> ours = model_->contents(block), theirs = rtl_->contents(block);
  if (ours == theirs) return theirs;
  const auto [our_word, their_word] = std::ranges::mismatch(ours, theirs);
  throw Diverged({.kind = RtlDivergence::Kind::contents,
                  .cycle = active_until(),
                  .block = graph_->blocks[block].path,
                  .fields = {ours.size() != theirs.size()
                                 ? FieldDifference{"size", ours.size(), theirs.size()}
                                 : FieldDifference{fmt::format("word[{}]", our_word - ours.begin()),
                                                   *our_word, *their_word}}});
}

Backend lockstep_of(const Backend& model, const Backend& rtl, std::uint64_t stall_seed) {
  return {rtl.graph, rtl.info, [=] { return std::make_unique<Lockstep>(model, rtl, stall_seed); }};
}

BackendChoice lockstep(const rtl::Options& options) {
  return [options](const FrozenGraph& graph) {
    return lockstep_of(prebuilt(graph), rtl::backend(graph, options));
  };
}

}  // namespace gfsim::oracle
