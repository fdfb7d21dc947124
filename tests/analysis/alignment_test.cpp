#include "analysis/diff/alignment.h"

#include <algorithm>

#include "tests/analysis/recorded.h"
#include "traces/generate.h"

namespace gfsim::test {

using namespace analysis;
namespace {

using SymbolList = std::vector<std::uint64_t>;

SymbolList random_symbols(std::size_t count, std::uint64_t alphabet, std::mt19937_64& random) {
  SymbolList symbols(count);
  for (std::uint64_t& symbol : symbols) symbol = random() % alphabet;
  return symbols;
}

// The number of matches, once they are known to be sound.
std::size_t common_length(const SymbolList& before, const SymbolList& after) {
  const std::vector<Match> matches = common_subsequence(before, after);
  CHECK(std::ranges::all_of(matches,
                            [&](Match match) { return before.at(match.before) == after.at(match.after); }));
  CHECK((std::ranges::adjacent_find(matches, [](Match a, Match b) {
           return a.before >= b.before || a.after >= b.after;
         }) == matches.end()));
  return matches.size();
}

std::size_t longest_by_table(const SymbolList& before, const SymbolList& after) {
  std::vector<std::size_t> row(after.size() + 1);
  for (const std::uint64_t symbol : before) {
    const std::vector<std::size_t> above = row;
    for (std::size_t j = 0; j < after.size(); ++j)
      row[j + 1] = symbol == after[j] ? above[j] + 1 : std::max(row[j], above[j + 1]);
  }
  return row.back();
}

std::vector<Match> aligned(const std::string& before, const std::string& after) {
  return align(loaded(before).blocks.at(0), loaded(after).blocks.at(0));
}

}  // namespace

TEST_CASE("the common subsequence of short sequences is the longest") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const SymbolList before = random_symbols(random() % 60, 2 + round % 9, random),
                     after = random_symbols(random() % 60, 2 + round % 7, random);
    CHECK(common_length(before, after) == longest_by_table(before, after));
  }
}

TEST_CASE("a million symbols in a loop align with an insertion in every round", "[slow]") {
  SymbolList before, after;
  for (std::size_t i = 0; i < 1'000'000; ++i) {
    after.push_back(before.emplace_back(i % 100 % 7));
    if (i % 100 == 50) after.push_back(3);
  }
  CHECK(common_length(before, after) == before.size());
}

TEST_CASE("long insertions and deletions are bridged, and unrelated sequences still align soundly") {
  std::mt19937_64 random(2);
  const SymbolList before = random_symbols(30'000, 8, random), extra = random_symbols(4000, 8, random);
  SymbolList after = before;
  after.erase(after.begin() + 20'000, after.begin() + 23'000);
  after.insert(after.begin() + 5000, extra.begin(), extra.end());
  CHECK(common_length(before, after) >= 27'000);
  CHECK(common_length(before, extra) > extra.size() / 3);
}

TEST_CASE("addresses decide which of several like instructions is the new one") {
  const std::string adds = tile_op("TADD", {1}, {2}) + tile_op("TADD", {2}, {3}), ours = tile_op("TEXP"),
                    theirs = tile_op("TLOG");
  CHECK(aligned(ours + adds + ours, theirs + tile_op("TADD", {1}, {2}) + tile_op("TADD", {7}, {8}) +
                                        tile_op("TADD", {2}, {3}) + theirs) ==
        std::vector<Match>{{1, 1}, {2, 3}});
}

TEST_CASE("a loop whose addresses all moved by one round stays in step") {
  std::string before, after;
  for (int round = 0; round < 300; ++round) {
    before += tile_op("TLOAD", {round}, {round % 2}) + tile_op("TEXP", {round % 2}, {5});
    after += tile_op("TLOAD", {round + 1}, {(round + 1) % 2}) + tile_op("TEXP", {(round + 1) % 2}, {5});
  }
  CHECK(aligned(before, after).size() == 600);
}

TEST_CASE("random edits of a kernel are explained by no more edits than were made") {
  const pto::Trace trace = loaded(pto::generate_trace({.kernel = "gemm", .records = 3000}));
  const std::vector<pto::Record>& before = trace.blocks.at(0);
  std::mt19937_64 random(3);
  for (const std::size_t edits : {1, 2, 5, 40, 200}) {
    std::vector<pto::Record> after = before;
    for (std::size_t i = 0; i < edits; ++i) {
      const auto place = after.begin() + static_cast<std::ptrdiff_t>(random() % after.size());
      i % 2 == 0 ? after.insert(place, before[random() % before.size()]) : after.erase(place);
    }
    const std::vector<Match> matches = align(before, after);
    CHECK(before.size() + after.size() - 2 * matches.size() <= edits);
    CHECK(std::ranges::all_of(matches, [&](Match match) {
      return before[match.before].operation->opcode == after[match.after].operation->opcode;
    }));
  }
}

}  // namespace gfsim::test
