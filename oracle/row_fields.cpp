#include "oracle/row_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "support/nearest.h"
#include "support/text.h"

namespace gfsim::oracle {
namespace {

constexpr std::size_t longest_quote = 40;

std::size_t parse_choice(std::string_view text, std::string_view name,
                         const std::vector<std::string_view>& choices, const LineReader& lines) {
  for (std::size_t i = 0; i < choices.size(); ++i)
    if (equal_ignoring_case(text, choices[i])) return i;
  text = text.substr(0, longest_quote);
  lines.fail(fmt::format("{}: unknown name '{}'{}", name, text, suggestion(text, choices)));
}

}  // namespace

RowFields::RowFields(const Subject& subject)
    : names_{{"block", "block_idx"},
             {"opcode", "opcode"},
             {"engine", "engine"},
             {"lane", "engine_id"},
             {"sequence", "sequence_id"}},
      kinds_(subject.outline->kinds.begin(), subject.outline->kinds.end()) {
  for (const Outline::Stage& stage : subject.outline->stages) {
    const std::string in_dump = stage.name == "start"      ? "engine_pop"
                                : stage.name == "complete" ? "engine_complete"
                                                           : stage.name;
    names_.push_back({stage.name, in_dump + "_cycle"});
  }
  for (const pto::OpcodeInfo& opcode : pto::opcodes) opcodes_.push_back(opcode.name);
}

std::optional<std::size_t> RowFields::find(std::string_view name) const {
  for (std::size_t i = 0; i < names_.size(); ++i)
    if (equal_ignoring_case(name, names_[i].dump) || equal_ignoring_case(name, names_[i].csv)) return i;
  return std::nullopt;
}

std::uint64_t parse_count(std::string_view text, std::string_view name, const LineReader& lines,
                          std::uint64_t max) {
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  // Data-frame libraries write whole numbers as 12.0.
  const std::string_view rest = text.substr(end - text.data());
  const bool whole = rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == rest.npos);
  if (failure != std::errc() || !whole || value > max)
    lines.fail(fmt::format("{}: expected a whole number from 0 to {}, not '{}'{}", name, max,
                           text.substr(0, longest_quote),
                           lines.lacks_line_end() ? "; is the file cut short?" : ""));
  return value;
}

void RowFields::set(Observation& row, std::size_t field, std::string_view name, std::string_view text,
                    const LineReader& lines) const {
  switch (field) {
    case sequence_field:
      row.sequence = parse_count(text, name, lines);
      break;
    case block_field:
      row.block = static_cast<std::uint32_t>(parse_count(text, name, lines, UINT32_MAX));
      break;
    case opcode_field:
      row.opcode = static_cast<pto::Opcode>(parse_choice(text, name, opcodes_, lines));
      break;
    case engine_field:
      row.kind = static_cast<std::uint16_t>(parse_choice(text, name, kinds_, lines));
      break;
    case lane_field:
      row.lane = static_cast<std::uint16_t>(parse_count(text, name, lines, no_lane - 1));
      break;
    default:
      row.stamps[field - first_stage_field] = parse_count(text, name, lines, INT64_MAX);
  }
}

void RowFields::refuse_cut_row(const Observation& row, const LineReader& lines) const {
  if (!lines.lacks_line_end()) return;
  std::vector<Time> passed;
  std::ranges::remove_copy(std::span(row.stamps).first(names_.size() - first_stage_field),
                           std::back_inserter(passed), never);
  if (!std::ranges::is_sorted(passed))
    lines.fail("the file ends within this line, whose stages are out of order: it is cut short");
}

}  // namespace gfsim::oracle
