// A program as it is written. Everything points into its Source.
#pragma once

#include <string_view>
#include <vector>

#include "traces/assembly/text/lexer.h"

namespace gfsim::pto::assembly {

// A value or a number, with the keyword that leads it, such as `ins`, `offsets` or `addr`.
struct Operand {
  Token token;
  std::string_view tag;
};

struct Attribute {
  std::string_view key;
  Token value;  // its first token; of kind `end` if it has none
};

struct ResultName {
  std::string_view name;
  std::uint32_t count = 1;  // of `%name:count`
};

struct Parameter {
  Token name, type;  // a loop's parameters have no type
};

struct Op;

struct Region {
  std::vector<Parameter> parameters;
  std::vector<Op> ops;
};

// The operands of `scf.for` are its bounds, its step and then the first values of its `iter_args`.
struct Op {
  const char* place = nullptr;
  std::string_view name;
  bool is_quoted = false;
  std::vector<ResultName> results;
  std::vector<Operand> operands;
  std::vector<Attribute> attributes;
  std::vector<Token> types;
  std::vector<Token> words;  // all the rest: symbols, strings, atoms and words
  std::vector<Region> regions;
  Origin origin;
  std::size_t bytes = 0;  // of its text, if it has regions

  // Null if there is none.
  const Token* attribute(std::string_view key) const {
    for (const Attribute& attribute : attributes) {
      if (attribute.key == key) return &attribute.value;
    }
    return nullptr;
  }
  std::string_view attribute_text(std::string_view key) const {
    const Token* const value = attribute(key);
    return value == nullptr ? "" : value->content();
  }
  // The last symbol, which is the name of a function or of a callee; empty if there is none.
  std::string_view symbol() const {
    std::string_view last;
    for (const Token& word : words) {
      if (word.kind == Token::Kind::symbol) last = word.content();
    }
    return last;
  }
  std::size_t result_count() const {
    std::size_t count = 0;
    for (const ResultName& result : results) count += result.count;
    return count;
  }
  bool is_call() const { return name == "func.call" || name == "call"; }
  bool is_module() const { return name == "module" || name == "builtin.module"; }
};

struct Syntax {
  std::vector<Op> ops;
  Aliases aliases;
};

// Bad syntax is an Error. Whether an operation exists is not asked here.
Syntax parse(const Source& source);

// What to tell the user of an operation that cannot be run.
std::string why_refused(std::string_view name);

}  // namespace gfsim::pto::assembly
