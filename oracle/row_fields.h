// The fields of an observation, as dumps and CSV files name and spell them.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "oracle/observations.h"
#include "support/line_reader.h"

namespace gfsim::oracle {

// The seven stages come first, under their own numbers.
enum RowField : std::uint8_t {
  sequence_field = davinci::stage_names.size(),
  block_field,  // this one and those after it may be absent
  opcode_field,
  engine_field,
  lane_field,
  row_field_count
};

struct FieldNames {
  std::string_view csv, dump;
};
inline constexpr std::array<FieldNames, row_field_count> row_field_names{
    {{"alloc", "alloc_cycle"},
     {"rename", "rename_cycle"},
     {"dispatch", "dispatch_cycle"},
     {"issue", "issue_cycle"},
     {"start", "engine_pop_cycle"},
     {"complete", "engine_complete_cycle"},
     {"retire", "retire_cycle"},
     {"sequence", "sequence_id"},
     {"block", "block_idx"},
     {"opcode", "opcode"},
     {"engine", "engine"},
     {"lane", "engine_id"}}};

// By either name, in any case.
std::optional<RowField> find_row_field(std::string_view name);

// These fail at the line that `lines` has just read.
std::uint64_t parse_count(std::string_view text, std::string_view name, const LineReader& lines,
                          std::uint64_t max = ~std::uint64_t{0});
void set_row_field(Observation& row, RowField field, std::string_view name, std::string_view text,
                   const LineReader& lines);
// A number that lost its last digits is still a number, but leaves the stages out of order.
void refuse_cut_row(const Observation& row, const LineReader& lines);

}  // namespace gfsim::oracle
