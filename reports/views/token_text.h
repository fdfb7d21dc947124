// What the views call a token.
#pragma once

#include "analysis/record.h"

namespace gfsim {

inline std::string_view token_noun(const RunResult& result) {
  return result.of_trace ? "instruction" : "token";
}

// An instruction's opcode. A token of a source goes by its field `opcode`, or else by its payload's name.
std::string token_label(const analysis::RecordedCore& core, std::uint32_t position);
// Two tokens of a core have the same label if they have the same code.
Word label_code(const analysis::RecordedCore& core, std::uint32_t position);

// The words of a token of a source, as it was offered.
inline const Word* token_words(const analysis::RecordedCore& core, std::uint32_t position) {
  return core.tokens.data() + std::size_t{position} * core.layout->words();
}

// A field as JSON. An array ends at its last element that is not 0, and a number that a double would round
// is a string.
std::string field_json(const NamedField& field, const Word* token);
// All fields, as the members of a JSON object.
std::string token_members(const Layout& layout, const Word* token);

// Sentences about a run's input, with only the last part of its path, so that a view is the same wherever
// that lies.
std::vector<std::string> without_folder(std::vector<std::string> sentences, const analysis::RecordedRun& run);

}  // namespace gfsim
