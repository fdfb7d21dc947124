// What a trace holds, without simulating it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "traces/names.h"
#include "traces/reader.h"

namespace gfsim::pto {

struct TraceStats {
  Format format = Format::json_lines;
  std::uint64_t records = 0, faults = 0, dependencies = 0;
  std::map<std::uint32_t, std::uint64_t> block_records;
  std::array<std::uint64_t, opcodes.size()> opcode_counts{};
  // Of the tile operands, but those that only have an address bound.
  std::array<std::uint64_t, dtype_names.size()> dtype_counts{};
  std::uint64_t largest_tile_bytes = 0;
  std::uint64_t loaded_bytes = 0, stored_bytes = 0;  // these stop at 2^64 - 1
};

TraceStats trace_stats(Reader& reader);
std::string stats_text(const TraceStats& stats);
std::string stats_json(const TraceStats& stats);

}  // namespace gfsim::pto
