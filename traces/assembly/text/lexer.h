// Cuts MLIR text into tokens. Comments, aliases and `loc(...)` go no further than this.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "traces/assembly/text/source.h"

namespace gfsim::pto::assembly {

struct Token {
  // An atom is a word, or nothing, with `<...>` attached.
  enum class Kind : std::uint8_t { end, value, symbol, label, number, string, word, atom, punctuation };

  std::string_view text;
  Kind kind = Kind::end;

  bool is(char mark) const { return kind == Kind::punctuation && text[0] == mark; }  // '-' is the arrow
  bool is_word(std::string_view word) const { return kind == Kind::word && text == word; }
  bool opens() const { return is('(') || is('[') || is('{'); }
  bool closes() const { return is(')') || is(']') || is('}'); }
  // Whether this is a word with a dot, which can only name an operation or an attribute's key.
  bool is_dotted() const {
    return kind == Kind::word && text[0] != '!' && text[0] != '#' && text.find('.') != text.npos;
  }
  // A string without its quotes, a symbol without its `@`, and an enumeration's value: the last word of its
  // atom.
  std::string_view content() const;
};

using Aliases = std::map<std::string_view, Token>;

// The place in another file, as a rule Python, that an operation was compiled from.
struct Origin {
  std::string_view file;  // with its escapes; empty if there is no origin
  std::uint32_t line = 0, column = 0;
};

struct Tokens {
  std::vector<Token> list;                // the last is of kind `end`
  std::map<std::size_t, Origin> origins;  // by the number of tokens that come before the `loc(...)`
  Aliases aliases;                        // already replaced in `list`, but not inside atoms
};

Tokens tokenize(const Source& source);

}  // namespace gfsim::pto::assembly
