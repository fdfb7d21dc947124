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

std::optional<RowField> find_row_field(std::string_view name) {
  for (std::size_t i = 0; i < row_field_names.size(); ++i)
    if (equal_ignoring_case(name, row_field_names[i].dump) ||
        equal_ignoring_case(name, row_field_names[i].csv))
      return static_cast<RowField>(i);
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

void set_row_field(Observation& row, RowField field, std::string_view name, std::string_view text,
                   const LineReader& lines) {
  static const std::vector<std::string_view> engines(pto::engine_names.begin(), pto::engine_names.end());
  static const std::vector<std::string_view> opcodes = [] {
    std::vector<std::string_view> names(pto::opcodes.size());
    std::ranges::transform(pto::opcodes, names.begin(), &pto::OpcodeInfo::name);
    return names;
  }();
  switch (field) {
    case sequence_field:
      row.instruction.sequence = parse_count(text, name, lines);
      break;
    case block_field:
      row.block = static_cast<std::uint32_t>(parse_count(text, name, lines, UINT32_MAX));
      break;
    case opcode_field:
      row.instruction.opcode = static_cast<pto::Opcode>(parse_choice(text, name, opcodes, lines));
      break;
    case engine_field:
      row.engine = static_cast<pto::EngineKind>(parse_choice(text, name, engines, lines));
      break;
    case lane_field:
      row.instruction.lane = static_cast<std::uint16_t>(parse_count(text, name, lines, UINT16_MAX));
      break;
    default:
      row.instruction.stamps[field] = parse_count(text, name, lines, INT64_MAX);
  }
}

void refuse_cut_row(const Observation& row, const LineReader& lines) {
  if (lines.lacks_line_end() && !std::ranges::is_sorted(row.instruction.stamps))
    lines.fail("the file ends within this line, whose stages are out of order: it is cut short");
}

}  // namespace gfsim::oracle
