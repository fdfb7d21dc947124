#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "traces/read/arena.h"
#include "traces/record.h"

namespace gfsim::pto {

struct DecodedRecord {
  const Operation* operation = nullptr;
  const Annotations* annotations = nullptr;
  std::optional<std::uint64_t> sequence;
  std::uint32_t block = 0, program_line = 0;
  std::uint32_t newlines = 0;
  // The rest is for canonical documents. The annotations point to these ids, which become distances in place.
  std::span<std::uint64_t> dependencies;
  // The record's RFC 8785 form, if a hash is wanted and the record is not written in that form.
  std::string_view respelt;
};

// The ids that a record of a document waits for.
struct AwaitedIds {
  std::vector<std::uint64_t> listed, results;  // in `dependencies`, and by `operands`

  bool empty() const { return listed.empty() && results.empty(); }
  void clear() {
    listed.clear();
    results.clear();
  }

  std::optional<std::uint64_t> listed_twice() {
    std::ranges::sort(listed);
    const auto twice = std::ranges::adjacent_find(listed);
    return twice == listed.end() ? std::nullopt : std::optional(*twice);
  }
};

inline bool is_worth_annotating(const Annotations& others, const AwaitedIds& awaited) {
  return !awaited.empty() || others.issue_time > 0 || !others.source_file.empty();
}

// Gives `record` annotations that hold each awaited id once, in order, and otherwise what `others` holds.
inline void annotate(DecodedRecord& record, const Annotations& others, const AwaitedIds& awaited,
                     Arena& arena) {
  if (!is_worth_annotating(others, awaited)) return;
  const auto ids = arena.make_array<std::uint64_t>(awaited.listed.size() + awaited.results.size());
  std::ranges::copy(awaited.results, std::ranges::copy(awaited.listed, ids.begin()).out);
  std::ranges::sort(ids);
  Annotations& annotations = arena.make<Annotations>(others);
  annotations.dependencies = record.dependencies = {ids.begin(), std::unique(ids.begin(), ids.end())};
  record.annotations = &annotations;
}

}  // namespace gfsim::pto
