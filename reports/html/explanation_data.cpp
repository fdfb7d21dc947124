#include "analysis/change_text.h"
#include "reports/html/run_data.h"
#include "reports/run/explanation.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;

ordered_json token_link(const analysis::TokenName& name, bool several_blocks) {
  return {{"block", name.block},
          {"position", name.position},
          {"label", name.what},
          {"place", place_text(name, several_blocks)}};
}

}  // namespace

ordered_json explanation_data(const analysis::Explanation& explanation, const analysis::RecordedRun& run) {
  const bool several_blocks = run.cores.size() > 1;
  const auto cause = [](const analysis::CauseCycles& share) {
    return ordered_json{{"name", share.cause.name},
                        {"laneKind", share.cause.lane_kind},
                        {"executing", share.cause.kind == analysis::Cause::Kind::execution},
                        {"what", share.cause.what},
                        {"cycles", share.cycles}};
  };
  const auto heavy = [&](const analysis::HeavyToken& one) {
    return ordered_json{{"token", token_link(one.name, several_blocks)}, {"cycles", one.cycles}};
  };
  const auto group = [&](const analysis::HeavyGroup& one) {
    return ordered_json{{"name", one.name},
                        {"count", one.tokens},
                        {"cycles", one.cycles},
                        {"token", token_link(one.heaviest, several_blocks)}};
  };
  const auto what_if = [&](const analysis::WhatIf& one) {
    return ordered_json{{"description", one.description},
                        {"set", one.set},
                        {"change", change_text(explanation.cycles, one.cycles)},
                        {"cycles", one.cycles}};
  };
  const analysis::Bounds& bounds = explanation.bounds;
  return {{"verdict", explanation.verdict},
          {"bottleneck",
           {{"name", explanation.bottleneck.name},
            {"cycles", explanation.bottleneck.cycles},
            {"isBound", explanation.bottleneck.is_bound}}},
          {"block", run.cores.empty() ? 0 : run.cores[run.path.core].block},
          {"causes", list_of(run.path.causes, cause)},
          {"heaviest", list_of(explanation.heaviest, heavy)},
          {"shapes", list_of(explanation.heaviest_shapes, group)},
          {"lines", list_of(explanation.heaviest_lines, group)},
          {"whatIfs", list_of(explanation.what_ifs, what_if)},
          {"kernelWhatIfs", list_of(explanation.kernel_what_ifs, what_if)},
          {"whatIfsLeftOut", explanation.what_ifs_left_out},
          {"bounds",
           {{"busiestKind", bounds.busiest_kind},
            {"engine", bounds.engine},
            {"dataFlow", bounds.data_flow},
            {"frontEnd", bounds.front_end}}}};
}

}  // namespace gfsim
