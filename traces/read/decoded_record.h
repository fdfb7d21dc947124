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
  std::optional<std::uint64_t> sequence, block;
  std::uint32_t newlines = 0;
  // The rest is for canonical documents. The annotations point to these ids, which become distances in place.
  std::span<std::uint64_t> dependencies;
  // If a hash is wanted: the record's RFC 8785 form before and after the value of its sequence_id.
  std::string_view canonical_head, canonical_tail;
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

  // Gives `record` new annotations that hold each id once, in order, and otherwise what `others` holds.
  void annotate(DecodedRecord& record, const Annotations& others, Arena& arena) const {
    const auto ids = arena.make_array<std::uint64_t>(listed.size() + results.size());
    std::ranges::copy(results, std::ranges::copy(listed, ids.begin()).out);
    std::ranges::sort(ids);
    Annotations& annotations = arena.make<Annotations>() = others;
    annotations.dependencies = record.dependencies = {ids.begin(), std::unique(ids.begin(), ids.end())};
    record.annotations = &annotations;
  }
};

}  // namespace gfsim::pto
