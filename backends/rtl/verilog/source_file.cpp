#include "backends/rtl/verilog/source_file.h"

#include <algorithm>

#include "support/error.h"

namespace gfsim::rtl {
namespace {

bool is_name_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$';
}

// The length of the comment, string, word, run of equals signs or other character that `text` starts with.
std::size_t lexeme_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  std::size_t length = 1;
  if (text[0] == '"') {
    while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  if (text[0] == '=') return std::min(text.find_first_not_of('='), text.size());
  while (is_name_part(text[0]) && length < text.size() && is_name_part(text[length])) ++length;
  return length;
}

std::vector<std::string_view> lexemes_of(std::string_view text) {
  std::vector<std::string_view> lexemes;
  while (!text.empty()) {
    const std::string_view lexeme = text.substr(0, lexeme_length(text));
    text.remove_prefix(lexeme.size());
    const bool blank = static_cast<unsigned char>(lexeme[0]) <= ' ';
    if (!blank && !lexeme.starts_with("//") && !lexeme.starts_with("/*")) lexemes.push_back(lexeme);
  }
  return lexemes;
}

}  // namespace

ModuleHeader header_of(const SourceFile& file, std::string_view module) {
  const std::vector<std::string_view> lexemes = lexemes_of(file.text);
  const std::vector<std::string_view> opening{"module", module};
  auto at = std::ranges::search(lexemes, opening).begin();
  if (at == lexemes.end()) throw Error(file.name + " must define the module " + std::string(module));

  ModuleHeader header;
  bool in_header = true, in_parameters = false;
  for (++at; at != lexemes.end() && *at != "endmodule"; ++at) {
    if (*at == "parameter" || *at == "localparam" || *at == ";") in_parameters = *at == "parameter";
    if (in_parameters && *at == "=") header.parameters.emplace(at[-1]);
    if (*at == ";" && at[-1] == ")") in_header = false;
    if (in_header) header.names.emplace(*at);
  }
  return header;
}

std::vector<std::string_view> names_in(const SourceFile& file) {
  std::vector<std::string_view> names;
  std::string_view previous;
  for (const std::string_view lexeme : lexemes_of(file.text)) {
    if (previous == "include" && lexeme[0] == '"') names.push_back(lexeme.substr(1, lexeme.rfind('.') - 1));
    if (is_name_part(lexeme[0])) names.push_back(lexeme);
    previous = lexeme;
  }
  return names;
}

}  // namespace gfsim::rtl
