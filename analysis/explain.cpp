#include "analysis/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/bounds.h"
#include "analysis/groups.h"
#include "analysis/verdict.h"
#include "support/text.h"
#include "support/threads/parallel.h"

namespace gfsim::analysis {
namespace {

constexpr std::size_t heaviest_kept = 10;

struct Weight {
  std::uint32_t core, position;
  Time cycles;
};

// The tokens that the path names, in program order.
std::vector<Weight> weights_on(const RecordedRun& run) {
  std::vector<std::vector<Time>> cycles(run.cores.size());
  for (const PathStep& step : run.path.steps) {
    if (cycles[step.core].empty()) cycles[step.core].resize(run.cores[step.core].prices.size());
    cycles[step.core][step.position] += step.end - step.begin;
  }
  std::vector<Weight> weights;
  for (std::uint32_t core = 0; core < cycles.size(); ++core) {
    for (std::uint32_t position = 0; position < cycles[core].size(); ++position) {
      if (cycles[core][position] > 0) weights.push_back({core, position, cycles[core][position]});
    }
  }
  return weights;
}

std::vector<HeavyToken> heaviest_tokens(const RecordedRun& run, const std::vector<Weight>& weights) {
  std::vector<Weight> first(std::min(weights.size(), heaviest_kept));
  std::ranges::partial_sort_copy(weights, first, [](const Weight& a, const Weight& b) {
    return std::tie(b.cycles, a.core, a.position) < std::tie(a.cycles, b.core, b.position);
  });
  std::vector<HeavyToken> heaviest(first.size());
  std::ranges::transform(first, heaviest.begin(), [&](const Weight& weight) {
    return HeavyToken{name_token(run, weight.core, weight.position), weight.cycles};
  });
  return heaviest;
}

std::vector<HeavyGroup> heaviest_groups(const RecordedRun& run, const std::vector<Weight>& weights,
                                        GroupKey key_of, auto name_of) {
  struct Group {
    Weight heaviest;
    std::uint64_t tokens = 0;
    Time cycles = 0;
  };
  const auto record_of = [&](const auto& token) -> const pto::Record& {
    return run.cores[token.core].records[token.position];
  };
  std::vector<Group> groups;
  std::unordered_map<Word, std::size_t> places;
  for (const Weight& weight : weights) {
    const Word key = key_of(record_of(weight));
    if (key == 0) continue;
    const auto [place, is_new] = places.try_emplace(key, groups.size());
    Group& group = is_new ? groups.emplace_back(Group{weight}) : groups[place->second];
    if (weight.cycles > group.heaviest.cycles) group.heaviest = weight;
    ++group.tokens;
    group.cycles += weight.cycles;
  }
  std::ranges::stable_sort(groups, std::greater(), &Group::cycles);
  groups.resize(std::min(groups.size(), heaviest_kept));

  std::vector<Word> keys(groups.size());
  std::ranges::transform(groups, keys.begin(),
                         [&](const Group& group) { return key_of(record_of(group.heaviest)); });
  std::vector<std::vector<Time>> by_cause(groups.size(), std::vector<Time>(run.path.causes.size()));
  for (const PathStep& step : groups.empty() ? std::span<const PathStep>() : run.path.steps) {
    if (const auto key = std::ranges::find(keys, key_of(record_of(step))); key != keys.end())
      by_cause[static_cast<std::size_t>(key - keys.begin())][step.cause] += step.end - step.begin;
  }
  std::vector<HeavyGroup> heaviest;
  for (const Group& group : groups) {
    const std::vector<Time>& causes = by_cause[heaviest.size()];
    const auto main = static_cast<std::size_t>(std::ranges::max_element(causes) - causes.begin());
    heaviest.push_back({name_of(record_of(group.heaviest)), group.tokens, group.cycles,
                        name_token(run, group.heaviest.core, group.heaviest.position),
                        run.path.causes[main].cause.name});
  }
  return heaviest;
}

}  // namespace

Explanation explain(const RecordedRun& run) {
  Explanation result{.cycles = run.result.cycles};
  parallel_for(2, [&](std::size_t job) {
    if (job == 0) {
      result.bounds = lower_bounds(run);
      return;
    }
    const std::vector<Weight> weights = weights_on(run);
    result.heaviest = heaviest_tokens(run, weights);
    if (!run.result.of_trace) return;
    result.heaviest_shapes = heaviest_groups(run, weights, shape_key, [](const pto::Record& record) {
      return std::string(trimmed(
          fmt::format("{} {}", pto::name_of(record.operation->opcode), shapes_of(*record.operation))));
    });
    result.heaviest_lines = heaviest_groups(run, weights, line_key, [&](const pto::Record& record) {
      return source_of(record, run.workload.name);
    });
  });
  result.verdict = verdict_on(run, result.bounds);
  result.bottleneck = bottleneck_of(run, result.bounds);
  return result;
}

}  // namespace gfsim::analysis
