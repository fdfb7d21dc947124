#include "reports/views/token_text.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <filesystem>

namespace gfsim {
namespace {

const NamedField* opcode_field(const Layout& layout) {
  const auto found = std::ranges::find(layout.fields(), "opcode", &NamedField::name);
  return found == layout.fields().end() ? nullptr : &*found;
}

}  // namespace

Word label_code(const analysis::RecordedCore& core, std::uint32_t position) {
  if (core.layout == nullptr) return static_cast<Word>(core.executed[position].opcode);
  const NamedField* opcode = opcode_field(*core.layout);
  return opcode == nullptr ? 0 : opcode->get(token_words(core, position), 0);
}

std::string token_label(const analysis::RecordedCore& core, std::uint32_t position) {
  if (core.layout == nullptr) return std::string(pto::name_of(core.executed[position].opcode));
  return opcode_field(*core.layout) == nullptr ? core.layout->name()
                                               : fmt::format("opcode {}", label_code(core, position));
}

std::string field_json(const NamedField& field, const Word* token) {
  std::size_t count = field.count;
  while (count > 1 && field.get(token, count - 1) == 0) --count;
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    const Word value = field.get(token, i);
    const std::string_view quote = value >> std::numeric_limits<double>::digits == 0 ? "" : "\"";
    text += fmt::format("{0}{1}{2}{1}", i == 0 ? "" : ",", quote, value);
  }
  return field.count == 1 ? text : "[" + text + "]";
}

std::string token_members(const Layout& layout, const Word* token) {
  std::string text;
  for (const NamedField& field : layout.fields())
    text += fmt::format("{}\"{}\":{}", text.empty() ? "" : ",", field.name, field_json(field, token));
  return text;
}

std::vector<std::string> without_folder(std::vector<std::string> sentences,
                                        const analysis::RecordedRun& run) {
  const std::string& path = run.workload.name;
  for (std::string& sentence : sentences)
    boost::replace_all(sentence, path, std::filesystem::path(path).filename().string());
  return sentences;
}

}  // namespace gfsim
