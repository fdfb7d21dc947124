// What a trace holds, without simulating it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "traces/memory_use.h"
#include "traces/names.h"
#include "traces/reader.h"

namespace gfsim::pto {

struct TraceStats {
  void add(std::span<const Record> more);
  std::vector<MemoryPeak> memory_peaks() const { return memory_use.peaks(target); }

  Format format = Format::json_lines;
  Target target = Target::a3;  // whose memory sizes apply
  std::uint64_t records = 0, faults = 0, dependencies = 0;
  std::map<std::uint32_t, std::uint64_t> block_records;
  std::array<std::uint64_t, opcodes.size()> opcode_counts{};
  // Of the tile operands, but those that only have an address bound.
  std::array<std::uint64_t, dtype_names.size()> dtype_counts{};
  std::uint64_t largest_tile_bytes = 0;
  std::uint64_t loaded_bytes = 0, stored_bytes = 0, multiply_accumulates = 0;  // these stop at 2^64 - 1
  MemoryUse memory_use;
};

TraceStats trace_stats(Reader& reader);
std::string stats_text(const TraceStats& stats);
std::string stats_json(const TraceStats& stats);

}  // namespace gfsim::pto
