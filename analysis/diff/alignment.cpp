#include "analysis/diff/alignment.h"

#include <algorithm>
#include <array>
#include <functional>

#include "support/mix.h"

namespace gfsim::analysis {
namespace {

// Ever coarser views of an instruction.
enum Likeness : std::uint8_t { exactly, in_shape, in_opcode, likeness_count };
using Signatures = std::array<std::vector<std::uint64_t>, likeness_count>;

std::uint64_t exact_signature(const pto::Operation& operation, std::uint64_t shape) {
  std::uint64_t exact = shape;
  for (const auto tiles : {operation.inputs, operation.outputs})
    for (const pto::Tile* tile : tiles) exact = mix(exact ^ tile->address);
  for (const pto::Scalar& scalar : operation.scalars)
    exact = mix(exact ^ std::hash<std::string_view>()(scalar.value));
  return exact;
}

Signatures signatures_of(std::span<const pto::Record> records) {
  Signatures signatures;
  for (const pto::Record& record : records) {
    const pto::Operation& operation = *record.operation;
    signatures[in_shape].push_back(shape_signature(operation));
    signatures[exactly].push_back(exact_signature(operation, signatures[in_shape].back()));
    signatures[in_opcode].push_back(static_cast<std::uint64_t>(operation.opcode));
  }
  return signatures;
}

// Aligns the stretch between the common beginning and the common end.
class Aligner {
 public:
  Aligner(const Signatures& before, const Signatures& after, Match from, Match to)
      : before_(before), after_(after), from_(from), to_(to) {}

  // Matching exactly first is misled when addresses shift, and matching opcodes first when they repeat,
  // so each view gets a turn at being first.
  std::vector<Match> best() const {
    const std::uint64_t rows = to_.before - from_.before, columns = to_.after - from_.after;
    const std::uint64_t unavoidable_edits = std::max(rows, columns) - std::min(rows, columns);
    Candidate winner{.cost = never};
    for (std::size_t first = exactly; first < likeness_count && winner.cost / edit > unavoidable_edits;
         ++first) {
      std::vector<Match> rough;
      match_from(first, from_, to_, rough);
      if (Candidate candidate = polish(rough); candidate.cost < winner.cost) winner = std::move(candidate);
    }
    return std::move(winner.matches);
  }

 private:
  static constexpr std::uint64_t edit = std::uint64_t{1} << 30, never = std::uint64_t{1} << 62;
  enum class Step : std::uint8_t { pair, remove, insert };
  struct Candidate {
    std::uint64_t cost = 0;
    std::vector<Match> matches;
  };
  // The cells of one row that polishing looks at, and where their steps are stored.
  struct Row {
    std::uint32_t first = 0, last = 0;
    std::size_t offset = 0;
  };

  // Matches by one likeness, and what lies between those matches by the coarser ones.
  void match_from(std::size_t likeness, Match from, Match to, std::vector<Match>& matches) const {
    if (likeness == likeness_count || from.before == to.before || from.after == to.after) return;
    Match gap = from;
    for (Match match :
         common_subsequence(std::span(before_[likeness]).subspan(from.before, to.before - from.before),
                            std::span(after_[likeness]).subspan(from.after, to.after - from.after))) {
      match = {from.before + match.before, from.after + match.after};
      match_from(likeness + 1, gap, match, matches);
      matches.push_back(match);
      gap = {match.before + 1, match.after + 1};
    }
    match_from(likeness + 1, gap, to, matches);
  }

  std::uint64_t pair_cost(std::uint32_t i, std::uint32_t j) const {
    if (before_[in_opcode][i] != after_[in_opcode][j]) return never;
    if (before_[in_shape][i] != after_[in_shape][j]) return edit;
    return before_[exactly][i] != after_[exactly][j] ? 1 : 0;
  }

  std::vector<Row> band_around(const std::vector<Match>& matches) const {
    constexpr std::size_t radius = 6;
    // The column in which the path leaves each row, inserting just before a match or at the very end.
    std::vector<std::uint32_t> exits;
    auto next = matches.begin();
    for (std::uint32_t i = from_.before, column = from_.after; i < to_.before; ++i) {
      const bool matched = next != matches.end() && next->before == i;
      exits.push_back(matched ? next->after : column);
      if (matched) column = (next++)->after + 1;
    }
    exits.push_back(to_.after);
    std::vector<Row> rows(exits.size());
    for (std::size_t i = 0, offset = 0; i < rows.size(); ++i) {
      const std::size_t left = i > radius ? exits[i - radius - 1] : from_.after;
      const std::size_t right = exits[std::min(i + radius, exits.size() - 1)];
      rows[i] = {static_cast<std::uint32_t>(left - std::min(radius, left - from_.after)),
                 static_cast<std::uint32_t>(std::min<std::size_t>(right + radius, to_.after)), offset};
      offset += rows[i].last - rows[i].first + 1;
    }
    return rows;
  }

  // The cheapest alignment within a few places of a rough one, by dynamic programming.
  Candidate polish(const std::vector<Match>& rough) const {
    const std::vector<Row> rows = band_around(rough);
    std::vector<Step> steps(rows.back().offset + rows.back().last - rows.back().first + 1, Step::insert);
    std::vector<std::uint64_t> above(to_.after + 1, never), costs = above;
    for (std::uint32_t j = from_.after; j <= rows[0].last; ++j) above[j] = (j - from_.after) * edit;
    for (std::uint32_t i = 1; i < rows.size(); ++i) {
      std::uint64_t left = never;
      for (std::uint32_t j = rows[i].first; j <= rows[i].last; ++j) {
        const std::uint64_t paired =
            j > rows[i - 1].first ? above[j - 1] + pair_cost(from_.before + i - 1, j - 1) : never;
        const std::uint64_t removed = above[j] + edit;
        left = costs[j] = std::min({paired, removed, left + edit, never});
        steps[rows[i].offset + j - rows[i].first] = left == paired    ? Step::pair
                                                    : left == removed ? Step::remove
                                                                      : Step::insert;
      }
      std::swap(above, costs);
    }
    Candidate best{above[to_.after]};
    for (Match at = to_; at.before > from_.before;) {
      const Row& row = rows[at.before - from_.before];
      const Step step = steps[row.offset + at.after - row.first];
      if (step != Step::insert) --at.before;
      if (step != Step::remove) --at.after;
      if (step == Step::pair) best.matches.push_back(at);
    }
    std::ranges::reverse(best.matches);
    return best;
  }

  const Signatures &before_, &after_;
  Match from_, to_;
};

}  // namespace

std::uint64_t shape_signature(const pto::Operation& operation) {
  std::uint64_t hash = mix(static_cast<std::uint64_t>(operation.opcode) | operation.inputs.size() << 8);
  for (const auto tiles : {operation.inputs, operation.outputs}) {
    for (const pto::Tile* tile : tiles) {
      hash = mix(hash ^ static_cast<std::uint64_t>(tile->dtype));
      // The shape of an address binding is unused, and may be garbage.
      if (pto::only_binds_addresses(operation.opcode)) continue;
      for (const std::int64_t extent : tile->shape)
        hash = (hash + static_cast<std::uint64_t>(extent)) * mix_step;
    }
  }
  return hash;
}

bool same_addresses(const pto::Operation& a, const pto::Operation& b) {
  const auto same = [](const pto::Tile* ours, const pto::Tile* theirs) {
    return ours->address == theirs->address;
  };
  return std::ranges::equal(a.inputs, b.inputs, same) && std::ranges::equal(a.outputs, b.outputs, same);
}

std::vector<Match> align(std::span<const pto::Record> before, std::span<const pto::Record> after) {
  const auto same = [&](std::uint32_t i, std::uint32_t j) {
    const pto::Operation *ours = before[i].operation, *theirs = after[j].operation;
    return ours == theirs || exact_signature(*ours, shape_signature(*ours)) ==
                                 exact_signature(*theirs, shape_signature(*theirs));
  };
  std::vector<Match> matches;
  Match from, to{static_cast<std::uint32_t>(before.size()), static_cast<std::uint32_t>(after.size())};
  const auto open = [&] { return from.before < to.before && from.after < to.after; };
  while (open() && same(from.before, from.after)) matches.push_back({from.before++, from.after++});
  while (open() && same(to.before - 1, to.after - 1)) to = {to.before - 1, to.after - 1};
  if (open())
    std::ranges::copy(Aligner(signatures_of(before), signatures_of(after), from, to).best(),
                      std::back_inserter(matches));
  while (to.before < before.size()) matches.push_back({to.before++, to.after++});
  return matches;
}

}  // namespace gfsim::analysis
