#include "traces/stats.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "traces/flow/product.h"

namespace gfsim::pto {
namespace {

using NamedCounts = std::vector<std::pair<std::string, std::uint64_t>>;

void add_saturating(std::uint64_t& total, std::uint64_t more) { total += std::min(more, ~total); }

void add_first_tile(std::uint64_t& total, std::span<const Tile* const> tiles) {
  if (!tiles.empty()) add_saturating(total, tiles.front()->bytes(Semantics::standard));
}

void count_operation(TraceStats& stats, const Operation& operation) {
  const Opcode opcode = operation.opcode;
  ++stats.opcode_counts[static_cast<std::size_t>(opcode)];
  stats.faults += operation.fault;
  if (only_binds_addresses(opcode)) return;
  for (const auto tiles : {operation.inputs, operation.outputs}) {
    for (const Tile* tile : tiles) {
      ++stats.dtype_counts[static_cast<std::size_t>(tile->dtype)];
      stats.largest_tile_bytes = std::max(stats.largest_tile_bytes, tile->bytes(Semantics::standard));
    }
  }
  if (opcode == Opcode::TLOAD) {
    add_first_tile(stats.loaded_bytes, operation.inputs.empty() ? operation.outputs : operation.inputs);
  }
  if (is_store(opcode)) add_first_tile(stats.stored_bytes, operation.inputs);
  if (engine_of(opcode) == EngineKind::cube) {
    const Product product = product_of(opcode, operation.inputs, Semantics::standard);
    add_saturating(stats.multiply_accumulates, product.multiply_accumulates().value_or(~std::uint64_t{0}));
  }
  stats.memory_use.add(operation);
}

// Sums `counts` by name, the largest first.
template <class Name>
NamedCounts ranked_counts(std::span<const std::uint64_t> counts, Name name) {
  std::map<std::string, std::uint64_t> sums;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) sums[std::string(name(i))] += counts[i];
  }
  NamedCounts ranked(sums.begin(), sums.end());
  std::ranges::sort(ranked, {}, [](const auto& row) { return std::pair(~row.second, row.first); });
  return ranked;
}

std::vector<std::pair<std::string_view, NamedCounts>> count_tables(const TraceStats& stats) {
  return {{"engine",
           ranked_counts(stats.opcode_counts, [](std::size_t i) { return name_of(opcodes[i].engine); })},
          {"opcode", ranked_counts(stats.opcode_counts, [](std::size_t i) { return opcodes[i].name; })},
          {"dtype", ranked_counts(stats.dtype_counts, [](std::size_t i) { return dtype_names[i]; })}};
}

NamedCounts plain_totals(const TraceStats& stats) {
  return {{"loaded_bytes", stats.loaded_bytes},
          {"stored_bytes", stats.stored_bytes},
          {"multiply_accumulates", stats.multiply_accumulates},
          {"largest_tile_bytes", stats.largest_tile_bytes},
          {"explicit_dependencies", stats.dependencies},
          {"faults", stats.faults}};
}

// Every name is one of ours, so none needs escaping.
std::string counts_as_members(const NamedCounts& counts) {
  std::string members;
  for (const auto& [name, count] : counts)
    members += fmt::format("{}\"{}\": {}", members.empty() ? "" : ", ", name, count);
  return members;
}

std::string memory_table(const TraceStats& stats) {
  std::string rows;
  for (const auto& [name, peak, size] : stats.memory_peaks()) {
    rows += fmt::format("{:<20} {:>10}", name, peak);
    if (size > 0) {
      rows += fmt::format(" {:>10} {:>6.1f}%{}", size,
                          100 * static_cast<double>(peak) / static_cast<double>(size),
                          peak > size ? "  does not fit" : "");
    }
    rows += '\n';
  }
  if (rows.empty()) return "";
  return fmt::format("\n{:<20} {:>10} {:>10} {:>7}\n{}", "memory", "peak bytes",
                     fmt::format("size on {}", name_of(stats.target)), "share", rows);
}

std::string memories_as_members(const TraceStats& stats) {
  std::string members;
  for (const auto& [name, peak, size] : stats.memory_peaks()) {
    members += fmt::format(R"({}"{}": {{"peak_bytes": {}, "size_bytes": {}}})", members.empty() ? "" : ", ",
                           name, peak, size > 0 ? std::to_string(size) : "null");
  }
  return members;
}

}  // namespace

void TraceStats::add(std::span<const Record> more) {
  records += more.size();
  auto block = block_records.end();
  for (const Record& record : more) {
    if (block == block_records.end() || block->first != record.block)
      block = block_records.try_emplace(record.block).first;
    ++block->second;
    if (record.annotations != nullptr) dependencies += record.annotations->dependencies.size();
    count_operation(*this, *record.operation);
  }
}

TraceStats trace_stats(Reader& reader) {
  TraceStats stats{.format = reader.format(), .target = reader.target().value_or(Target::a3)};
  for (Batch batch; reader.next(batch);) stats.add(batch.records);
  return stats;
}

std::string stats_text(const TraceStats& stats) {
  std::string text = fmt::format("format: {}\nrecords: {}\nblocks: {}", name_of(stats.format), stats.records,
                                 stats.block_records.size());
  if (stats.block_records.size() > 1) {
    const auto [fewest, most] =
        std::ranges::minmax_element(stats.block_records, {}, [](const auto& block) { return block.second; });
    text += fmt::format(" ({} to {} records each)", fewest->second, most->second);
  }
  text += '\n';
  for (const auto& [name, total] : plain_totals(stats)) text += fmt::format("{}: {}\n", name, total);
  text += memory_table(stats);
  for (const auto& [title, counts] : count_tables(stats)) {
    double total = 0;
    for (const auto& row : counts) total += static_cast<double>(row.second);
    text += fmt::format("\n{:<20} {:>10} {:>7}\n", title, title == "dtype" ? "tiles" : "records", "share");
    for (const auto& [name, count] : counts) {
      text += fmt::format("{:<20} {:>10} {:>6.1f}%\n", name, count, 100 * static_cast<double>(count) / total);
    }
  }
  return text;
}

std::string stats_json(const TraceStats& stats) {
  std::string json =
      fmt::format("{{\n  \"format_version\": 1,\n  \"trace_format\": \"{}\",\n  \"record_count\": {},\n  {}",
                  name_of(stats.format), stats.records, counts_as_members(plain_totals(stats)));
  auto tables = count_tables(stats);
  NamedCounts& blocks = tables.emplace_back("block", NamedCounts()).second;
  for (const auto& [block, records] : stats.block_records)
    blocks.emplace_back(std::to_string(block), records);
  for (const auto& [title, counts] : tables) {
    json += fmt::format(",\n  \"{}_counts\": {{{}}}", title, counts_as_members(counts));
  }
  return json + fmt::format(",\n  \"target\": \"{}\",\n  \"memories\": {{{}}}\n}}\n", name_of(stats.target),
                            memories_as_members(stats));
}

}  // namespace gfsim::pto
