// The fields of an observation, as dumps and CSV files name and spell them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "oracle/observations.h"
#include "support/io/line_reader.h"

namespace gfsim::oracle {

// The stages follow, in their order.
enum RowField : std::uint8_t {
  block_field,
  opcode_field,
  engine_field,
  lane_field,
  sequence_field,
  first_stage_field
};

class RowFields {
 public:
  struct Names {
    std::string csv, dump;
  };

  explicit RowFields(const Subject& subject);

  const std::vector<Names>& names() const { return names_; }
  // By either name, in any case.
  std::optional<std::size_t> find(std::string_view name) const;

  // These fail at the line that `lines` has just read.
  void set(Observation& row, std::size_t field, std::string_view name, std::string_view text,
           const LineReader& lines) const;
  // A number that lost its last digits is still a number, but leaves the stages out of order.
  void refuse_cut_row(const Observation& row, const LineReader& lines) const;

 private:
  std::vector<Names> names_;
  std::vector<std::string_view> kinds_, opcodes_;
};

std::uint64_t parse_count(std::string_view text, std::string_view name, const LineReader& lines,
                          std::uint64_t max = ~std::uint64_t{0});

}  // namespace gfsim::oracle
