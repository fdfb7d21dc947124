#include "analysis/groups.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/mix.h"
#include "traces/names.h"

namespace gfsim::analysis {

Word shape_key(const pto::Record& record) {
  Word key = static_cast<Word>(record.operation->opcode);
  for (const auto side : {record.operation->inputs, record.operation->outputs}) {
    for (const pto::Tile* tile : side) {
      key = key * 31 + static_cast<Word>(tile->dtype);
      for (const std::int64_t extent : tile->shape)
        key = key * 0x9e3779b97f4a7c15 + static_cast<Word>(extent) + 1;
    }
    key = mix(key + 1);
  }
  return key | 1;
}

Word line_key(const pto::Record& record) {
  if (record.program_line != 0) return record.program_line;
  const pto::Annotations* notes = record.annotations;
  if (notes == nullptr || notes->source_file.empty()) return 0;
  return mix(std::hash<std::string_view>()(notes->source_file) + notes->source_line) | Word{1} << 63;
}

std::string shapes_of(const pto::Operation& operation) {
  const auto list = [](std::span<const pto::Tile* const> tiles) {
    std::string text;
    for (const pto::Tile* tile : tiles)
      text += fmt::format("{}{}[{}]", text.empty() ? "" : " ", pto::spelling(tile->dtype),
                          fmt::join(tile->shape, "x"));
    return text;
  };
  if (operation.outputs.empty()) return list(operation.inputs);
  return list(operation.inputs) + (operation.inputs.empty() ? "into " : " into ") + list(operation.outputs);
}

}  // namespace gfsim::analysis
