#include "oracle/epoch_log.h"

#include <fmt/format.h>

#include <algorithm>

namespace gfsim::oracle {
namespace {

std::vector<FieldDifference> differing_fields(const Layout& layout, const std::vector<Word>& model,
                                              const std::vector<Word>& rtl) {
  if (model.empty() || rtl.empty()) return {{"valid", model.empty() ? 0U : 1U, rtl.empty() ? 0U : 1U}};
  std::vector<FieldDifference> fields;
  for (const NamedField& field : layout.fields()) {
    for (std::size_t i = 0; i < field.count; ++i) {
      const Word ours = field.get(model.data(), i), theirs = field.get(rtl.data(), i);
      if (ours != theirs)
        fields.push_back(
            {field.count == 1 ? field.name : fmt::format("{}[{}]", field.name, i), ours, theirs});
    }
  }
  if (!fields.empty()) return fields;
  const auto [ours, theirs] = std::ranges::mismatch(model, rtl);
  return {{fmt::format("padding in word {}", ours - model.begin()), *ours, *theirs}};
}

}  // namespace

void EpochLog::Counts::change(Time /*now*/, std::uint64_t more_entered, std::uint64_t more_left) {
  entered += more_entered;
  left += more_left;
  *touched = *touched || (more_entered | more_left) != 0;
}

void EpochLog::Tokens::see(Time /*now*/, const Word* token) {
  seen.insert(seen.end(), token, token + words);
  *touched = true;
}

EpochLog::EpochLog(Machine& machine) : graph_(machine.graph()), gauges_(graph_.gauges.size()) {
  for (const Transfer transfer : {Transfer::pop, Transfer::push}) {
    for (std::size_t queue = 0; queue < graph_.queues.size(); ++queue) {
      Tokens& end = ends_.emplace_back();
      end.touched = &touched_;
      end.queue = queue;
      end.block = transfer == Transfer::push ? graph_.queues[queue].producer : graph_.queues[queue].consumer;
      end.words = graph_.layout_of(queue).words();
      end.transfer = transfer;
    }
  }
  std::ranges::stable_sort(ends_, {}, &Tokens::block);
  for (Tokens& end : ends_) machine.tap(end.queue, end.transfer, end);
  for (std::size_t i = 0; i < gauges_.size(); ++i) {
    gauges_[i].touched = &touched_;
    machine.gauge(i).tap(gauges_[i]);
  }
}

void EpochLog::clear() {
  for (Tokens& end : ends_) {
    if (end.seen.empty()) continue;
    end.earlier += end.seen.size() / end.words;
    end.seen.clear();
  }
  for (Counts& counts : gauges_) counts.entered = counts.left = 0;
  touched_ = false;
}

RtlDivergence EpochLog::describe(const Tokens& model, const Tokens& rtl) const {
  const auto agreed =
      static_cast<std::size_t>(std::ranges::mismatch(model.seen, rtl.seen).in1 - model.seen.begin());
  const std::size_t lane = agreed / model.words, first = lane * model.words;
  const auto token_of = [&](const Tokens& side) {
    if (side.seen.size() == first) return std::vector<Word>();
    return std::vector<Word>(side.seen.data() + first, side.seen.data() + first + side.words);
  };
  return {.block = graph_.blocks[model.block].path,
          .subject = graph_.queues[model.queue].name,
          .fields = differing_fields(graph_.layout_of(model.queue), token_of(model), token_of(rtl)),
          .transfer = model.transfer,
          .lane = lane,
          .ordinal = model.earlier + lane,
          .model_token = token_of(model),
          .rtl_token = token_of(rtl)};
}

std::optional<RtlDivergence> first_difference(const EpochLog& model, const EpochLog& rtl,
                                              std::size_t end_block) {
  const Graph& graph = model.graph_;
  // A block that was handed another token is not at fault. One that only pops more or fewer usually does so
  // because of what it pushes, so that is looked at before settling for the pop.
  std::optional<RtlDivergence> odd_pop;
  for (std::size_t i = 0; i < model.ends_.size() && model.ends_[i].block < end_block; ++i) {
    if (model.ends_[i].seen == rtl.ends_[i].seen) continue;
    RtlDivergence found = model.describe(model.ends_[i], rtl.ends_[i]);
    if (found.transfer == Transfer::push || (!found.model_token.empty() && !found.rtl_token.empty()))
      return found;
    end_block = model.ends_[i].block + 1;
    if (!odd_pop) odd_pop = std::move(found);
  }
  if (odd_pop) return odd_pop;
  // A machine that refuses a token has not counted that epoch to its end.
  for (std::size_t i = 0; i < graph.gauges.size() && end_block == graph.blocks.size(); ++i) {
    const EpochLog::Counts &ours = model.gauges_[i], &theirs = rtl.gauges_[i];
    if (ours.entered == theirs.entered && ours.left == theirs.left) continue;
    return RtlDivergence{
        .kind = RtlDivergence::Kind::gauge,
        .block = graph.blocks[graph.gauges[i].block].path,
        .subject = graph.gauges[i].name,
        .fields = {ours.entered != theirs.entered ? FieldDifference{"entered", ours.entered, theirs.entered}
                                                  : FieldDifference{"left", ours.left, theirs.left}}};
  }
  return std::nullopt;
}

}  // namespace gfsim::oracle
