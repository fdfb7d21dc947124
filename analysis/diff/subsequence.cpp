#include "analysis/diff/subsequence.h"

#include <algorithm>
#include <unordered_set>

#include "support/mix.h"

namespace gfsim::analysis {
namespace {

using Symbols = std::span<const std::uint64_t>;

constexpr std::int64_t max_edits = 256;

// Myers's search for the fewest edits, cut off at max_edits.
class EditSearch {
 public:
  EditSearch(Symbols before, Symbols after) : before_(before), after_(after) {}

  // Appends the matches on the way from `from` towards `to`, and returns how far it came.
  Match advance(Match from, Match to, std::vector<Match>& matches) {
    origin_ = from;
    width_ = to.before - from.before;
    height_ = to.after - from.after;
    reach_.clear();
    for (std::int64_t edits = 0;; ++edits) {
      std::int64_t best = 0, furthest = -1;
      for (std::int64_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
        const std::int64_t x = reach_.emplace_back(slide(entry(edits, diagonal).x, diagonal));
        if (x < 0 || 2 * x - diagonal <= furthest) continue;
        furthest = 2 * x - diagonal;
        best = diagonal;
      }
      if (furthest == width_ + height_ || edits == max_edits) return retrace(edits, best, matches);
    }
  }

 private:
  // x counts `before`, and a diagonal is x - y. An x of -1 is out of bounds.
  struct Entry {
    std::int64_t x, previous_diagonal;
  };

  std::int64_t reach(std::int64_t edits, std::int64_t diagonal) const {
    return std::abs(diagonal) > edits ? -1 : reach_[edits * (edits + 1) / 2 + (diagonal + edits) / 2];
  }

  Entry entry(std::int64_t edits, std::int64_t diagonal) const {
    if (edits == 0) return {0, 0};
    const std::int64_t left = reach(edits - 1, diagonal - 1), above = reach(edits - 1, diagonal + 1);
    const std::int64_t deleting = left >= 0 && left < width_ ? left + 1 : -1;
    const std::int64_t inserting = above - diagonal <= height_ ? above : -1;
    return deleting > inserting ? Entry{deleting, diagonal - 1} : Entry{inserting, diagonal + 1};
  }

  std::int64_t slide(std::int64_t x, std::int64_t diagonal) const {
    const std::int64_t end = std::min(width_, height_ + diagonal);
    while (x >= 0 && x < end && before_[origin_.before + x] == after_[origin_.after + x - diagonal]) ++x;
    return x;
  }

  Match at(std::int64_t x, std::int64_t diagonal) const {
    return {static_cast<std::uint32_t>(origin_.before + x),
            static_cast<std::uint32_t>(origin_.after + x - diagonal)};
  }

  Match retrace(std::int64_t edits, std::int64_t diagonal, std::vector<Match>& matches) const {
    const Match end = at(reach(edits, diagonal), diagonal);
    const auto first = std::ssize(matches);
    for (; edits >= 0; --edits) {
      const Entry entered = entry(edits, diagonal);
      for (std::int64_t x = reach(edits, diagonal); x-- > entered.x;) matches.push_back(at(x, diagonal));
      diagonal = entered.previous_diagonal;
    }
    std::reverse(matches.begin() + first, matches.end());
    return end;
  }

  Symbols before_, after_;
  Match origin_;
  std::int64_t width_ = 0, height_ = 0;
  std::vector<std::int64_t> reach_;  // the furthest x of each diagonal, for each number of edits
};

// The hash and position of each short run of symbols that occurs only once, by hash.
std::vector<std::pair<std::uint64_t, std::uint32_t>> unique_runs(Symbols symbols) {
  constexpr std::size_t length = 12;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> runs, unique;
  for (std::uint32_t i = 0; i + length <= symbols.size(); ++i) {
    std::uint64_t hash = 0;
    for (const std::uint64_t symbol : symbols.subspan(i, length)) hash = mix(hash ^ symbol);
    runs.emplace_back(hash, i);
  }
  std::ranges::sort(runs);
  for (std::size_t i = 0; i < runs.size(); ++i)
    if ((i == 0 || runs[i - 1].first != runs[i].first) &&
        (i + 1 == runs.size() || runs[i + 1].first != runs[i].first))
      unique.push_back(runs[i]);
  return unique;
}

std::vector<Match> longest_rising(std::vector<Match> matches) {
  std::ranges::sort(matches, {}, &Match::before);
  std::vector<std::size_t> ends, previous(matches.size());  // ends[n]: the lowest end of a chain of n + 1
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const auto end = std::ranges::lower_bound(ends, matches[i].after, {},
                                              [&](std::size_t at) { return matches[at].after; });
    if (end != ends.begin()) previous[i] = end[-1];
    (end == ends.end() ? ends.emplace_back() : *end) = i;
  }
  std::vector<Match> chain(ends.size());
  for (std::size_t n = chain.size(), i = ends.empty() ? 0 : ends.back(); n-- > 0; i = previous[i])
    chain[n] = matches[i];
  return chain;
}

// Anchors carry the search over insertions too long for it to see across.
std::vector<Match> find_anchors(Symbols before, Symbols after) {
  const auto ours = unique_runs(before), theirs = unique_runs(after);
  std::vector<Match> shared;
  auto other = theirs.begin();
  for (const auto& [hash, position] : ours) {
    while (other != theirs.end() && other->first < hash) ++other;
    if (other != theirs.end() && other->first == hash) shared.push_back({position, other->second});
  }
  return longest_rising(std::move(shared));
}

std::vector<Match> search_all(Symbols before, Symbols after) {
  const Match end{static_cast<std::uint32_t>(before.size()), static_cast<std::uint32_t>(after.size())};
  EditSearch search(before, after);
  std::vector<Match> matches;
  if (search.advance({}, end, matches) == end) return matches;
  matches.clear();
  std::vector<Match> stops = find_anchors(before, after);
  stops.push_back(end);
  Match at;
  for (const Match stop : stops) {
    while (at.before < stop.before && at.after < stop.after) at = search.advance(at, stop, matches);
    at = stop;
  }
  return matches;
}

// The symbols that the other sequence has too, and where they stood.
struct SharedSymbols {
  SharedSymbols(Symbols all, Symbols other) {
    const std::unordered_set<std::uint64_t> known(other.begin(), other.end());
    for (std::uint32_t i = 0; i < all.size(); ++i) {
      if (!known.contains(all[i])) continue;
      symbols.push_back(all[i]);
      positions.push_back(i);
    }
  }
  std::vector<std::uint64_t> symbols;
  std::vector<std::uint32_t> positions;
};

}  // namespace

std::vector<Match> common_subsequence(Symbols before, Symbols after) {
  if (before.empty() || after.empty()) return {};
  if (before.size() + after.size() <= max_edits) return search_all(before, after);
  const SharedSymbols ours(before, after), theirs(after, before);
  std::vector<Match> matches = search_all(ours.symbols, theirs.symbols);
  for (Match& match : matches) match = {ours.positions[match.before], theirs.positions[match.after]};
  return matches;
}

}  // namespace gfsim::analysis
