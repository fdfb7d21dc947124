// Recursive descent for the few operations with regions, and one rule for all others.
#include <fmt/format.h>

#include <utility>

#include "support/parse.h"
#include "support/text.h"
#include "traces/assembly/limits.h"
#include "traces/assembly/text/syntax.h"
#include "traces/assembly/text/types.h"

namespace gfsim::pto::assembly {
namespace {

class Parser {
  using enum Token::Kind;

 public:
  explicit Parser(const Source& source) : source_(source), tokens_(tokenize(source)) {}

  Syntax run() {
    Syntax syntax;
    while (peek().kind != end) syntax.ops.push_back(parse_op());
    syntax.aliases = std::move(tokens_.aliases);
    return syntax;
  }

 private:
  const Token& at(std::size_t position) const {
    return tokens_.list[std::min(position, tokens_.list.size() - 1)];
  }
  const Token& peek(std::size_t ahead = 0) const { return at(next_ + ahead); }
  const Token& take() { return at(next_++); }
  bool skip_if(bool matches) {
    next_ += matches;
    return matches;
  }
  bool accept(char mark) { return skip_if(peek().is(mark)); }
  bool accept(std::string_view keyword) { return skip_if(peek().is_word(keyword)); }
  template <class Text>
  void expect(Text text) {
    if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
  }
  const Token& expect_value() {
    if (peek().kind != value) fail_expecting("a value, such as %x");
    return take();
  }

  [[noreturn]] void fail(std::string_view message) const { source_.fail(peek().text, operation_, message); }
  [[noreturn]] void fail_expecting(std::string_view expectation) const {
    if (peek().kind == end)
      fail(fmt::format("expected {}, but the file ends; is it cut short?", expectation));
    fail(fmt::format("expected {}, not {}", expectation, in_quotes(peek().text)));
  }

  bool names_op(std::size_t position) const {
    const Token& token = at(position);
    if (token.kind == string) return token.text.find('.') != token.text.npos && at(position + 1).is('(');
    return token.is_dotted() || token.is_word("return") || token.is_word("call") || token.is_word("module");
  }

  bool starts_op() {
    if (peek().kind != value) return names_op(next_);
    if (next_ < no_results_before_) return false;
    std::size_t position = next_;
    for (;; ++position) {
      position += at(position + 1).is(':') && at(position + 2).kind == number ? 3 : 1;
      if (!at(position).is(',') || at(position + 1).kind != value) break;
    }
    if (at(position).is('=')) return true;
    no_results_before_ = position;
    return false;
  }

  Op parse_op() {
    if (++operations_ > max_operations)
      fail(fmt::format("a program may have at most {} operations", with_commas(max_operations)));
    Op op;
    op.place = peek().text.data();
    if (peek().kind == value) parse_results(op);
    if (!names_op(next_)) fail_expecting("an operation, such as pto.tadd");
    op.is_quoted = peek().kind == string;
    op.name = take().content();
    const std::string_view outer = std::exchange(operation_, op.name);
    if (!op.is_quoted) parse_regions(op);
    if (op.regions.empty()) {
      parse_tail(op);
      if (peek().kind == label && op.name.starts_with("cf.")) refuse(op);
    } else {
      parse_trailer(op);
    }
    if (const auto found = tokens_.origins.find(next_); found != tokens_.origins.end())
      op.origin = found->second;
    operation_ = outer;
    return op;
  }

  void parse_results(Op& op) {
    do {
      ResultName& result = op.results.emplace_back(ResultName{expect_value().text});
      if (accept(':') && !skip_if(parse_number(peek().text, result.count) && result.count > 0))
        fail_expecting("a number of results");
    } while (accept(','));
    expect('=');
  }

  void parse_regions(Op& op) {
    if (op.name == "func.func") return parse_function(op);
    if (op.name == "scf.for") return parse_for(op);
    if (op.name == "scf.if") {
      op.operands.push_back({expect_value(), {}});
      parse_region(op);
      if (accept("else")) parse_region(op);
    } else if (op.name == "scf.while") {
      parse_region(op, peek().is('(') ? parse_first_values(op) : std::vector<Parameter>{});
      expect("do");
      parse_region(op);
    } else if (op.is_module() || op.name == "scf.execute_region" || op.name == "pto.fusion_region" ||
               op.name == "pto.section.cube" || op.name == "pto.section.vector") {
      parse_region(op);
    }
  }

  void parse_function(Op& op) {
    skip_if(peek().is_word("private") || peek().is_word("public") || peek().is_word("nested"));
    if (peek().kind != symbol) fail_expecting("the function's name, such as @kernel");
    op.words.push_back(take());
    std::vector<Parameter> parameters;
    if (peek().is('(') && peek(1).kind == value) parameters = parse_parameters();
    parse_header(op);
    if (peek().is('{')) parse_region(op, std::move(parameters));
  }

  void parse_for(Op& op) {
    std::vector<Parameter> parameters{{expect_value(), {}}};
    expect('=');
    op.operands.push_back({expect_value(), {}});
    for (const std::string_view keyword : {"to", "step"}) {
      expect(keyword);
      op.operands.push_back({expect_value(), {}});
    }
    if (accept("iter_args")) {
      const std::vector<Parameter> carried = parse_first_values(op);
      parameters.insert(parameters.end(), carried.begin(), carried.end());
    }
    parse_region(op, std::move(parameters));
  }

  // `(item, ...)`
  template <class ParseItem>
  std::vector<Parameter> parse_list(ParseItem parse_item) {
    std::vector<Parameter> parameters;
    expect('(');
    if (accept(')')) return parameters;
    do {
      parse_item(parameters.emplace_back(Parameter{expect_value(), {}}));
    } while (accept(','));
    expect(')');
    return parameters;
  }

  std::vector<Parameter> parse_first_values(Op& op) {
    return parse_list([&](Parameter&) {
      expect('=');
      op.operands.push_back({expect_value(), {}});
    });
  }

  std::vector<Parameter> parse_parameters() {
    return parse_list([&](Parameter& parameter) {
      expect(':');
      if (peek().kind != word && peek().kind != atom) fail_expecting("a type");
      parameter.type = take();
      if (peek().is('{')) skip_group();
    });
  }

  // The types and attributes that stand before a region.
  void parse_header(Op& op) {
    while (peek().kind != end && !peek().closes() && !starts_op()) {
      if (accept("attributes") || (peek().is('{') && peek(1).kind != value && peek(2).is('='))) {
        parse_attributes(op);
      } else if (peek().is('{')) {
        return;
      } else if (peek().opens()) {
        skip_group();
      } else {
        take();
      }
    }
  }

  void parse_region(Op& op, std::vector<Parameter> parameters = {}) {
    parse_header(op);
    if (++depth_ > max_region_depth) fail(fmt::format("regions may nest at most {} deep", max_region_depth));
    expect('{');
    Region region{std::move(parameters), {}};
    if (skip_if(peek().kind == label)) {
      if (peek().is('(')) region.parameters = parse_parameters();
      expect(':');
    }
    while (!accept('}')) {
      if (peek().kind == label)
        fail("a region may have only one block; use scf.if and scf.for, not branches");
      if (peek().kind == end) fail_expecting("'}'");
      region.ops.push_back(parse_op());
    }
    --depth_;
    op.regions.push_back(std::move(region));
  }

  static char closer_of(const Token& opener) { return opener.is('(') ? ')' : opener.is('[') ? ']' : '}'; }

  void skip_group() {
    std::string closers;
    do {
      if (peek().kind == end || peek().closes()) {
        expect(closers.back());
        closers.pop_back();
      } else if (const Token& token = take(); token.opens()) {
        closers += closer_of(token);
      }
    } while (!closers.empty());
  }

  void parse_attributes(Op& op) {
    expect('{');
    if (accept('}')) return;
    do {
      if (peek().kind == value || peek().kind == label ||
          (names_op(next_) && !peek(1).is('=') && !peek(1).is(',') && !peek(1).is('}')))
        refuse(op);
      if (peek().kind != word && peek().kind != string) fail_expecting("the name of an attribute");
      Attribute& attribute = op.attributes.emplace_back(Attribute{take().content(), {}});
      if (!accept('=')) continue;
      if (peek().is(',') || peek().closes()) fail_expecting("the attribute's value");
      attribute.value = peek();
      while (!peek().is(',') && !peek().closes() && peek().kind != end && peek().kind != value) {
        if (!skip_if(!peek().opens())) skip_group();
      }
    } while (accept(','));
    expect('}');
  }

  [[noreturn]] void refuse(const Op& op) const {
    if (op.is_quoted)
      source_.fail(op.place, op.name, "an operation with a region cannot be run in the quoted form");
    source_.fail(op.place, op.name, why_refused(op.name));
  }

  // After its regions, an operation may have attributes and the types of its results.
  void parse_trailer(Op& op) {
    op.bytes = static_cast<std::size_t>(at(next_ - 1).text.data() - op.place);
    accept("attributes");
    while (peek().is('{') || peek().is(':') || peek().is('-') || peek().is(',') || peek().is('(') ||
           is_type(peek())) {
      if (!skip_if(!peek().opens())) skip_group();
    }
  }

  void parse_tail(Op& op) {
    struct Bracket {
      char closer;
      std::string_view tag;
    };
    std::vector<Bracket> brackets;
    bool has_inputs = false;
    std::string_view keyword;  // leads the next value or bracket
    while (!brackets.empty() ||
           !(peek().kind == end || peek().is('}') || peek().kind == label || starts_op())) {
      if (peek().is('{')) {
        parse_attributes(op);
        continue;
      }
      if (peek().kind == end || peek().closes() || peek().is_dotted()) {
        if (brackets.empty()) fail(fmt::format("this {} closes nothing", in_quotes(peek().text)));
        expect(brackets.back().closer);
        brackets.pop_back();
        continue;
      }
      const Token& token = take();
      if (token.is('=')) continue;
      const std::string_view tag = keyword.empty() && !brackets.empty() ? brackets.back().tag : keyword;
      keyword = {};
      if (token.opens()) {
        brackets.push_back({closer_of(token), tag});
      } else if (token.kind == value || token.kind == number) {
        op.operands.push_back({token, tag});
      } else if (is_type(token)) {
        op.types.push_back(token);
      } else if (token.kind == word && (peek().is('(') || peek().is('[') || peek().is('='))) {
        keyword = token.text;
        if (keyword == "ins" && std::exchange(has_inputs, true))
          source_.fail(keyword, op.name,
                       "a second ins(...); is the name of an operation missing or misspelt?");
      } else if (token.kind != punctuation) {
        op.words.push_back(token);
      }
    }
  }

  const Source& source_;
  Tokens tokens_;
  std::size_t next_ = 0, depth_ = 0, operations_ = 0;
  std::size_t no_results_before_ = 0;  // keeps a long list of operands from being looked over again and again
  std::string_view operation_;
};

}  // namespace

std::string why_refused(std::string_view name) {
  if (name.starts_with("cf.")) return "branches cannot be run; use scf.if, scf.for and scf.while";
  const bool is_register_level = name.starts_with("pto.v") || name.starts_with("pto.section.simt") ||
                                 name.starts_with("pto.mte_") || name.starts_with("pto.copy_") ||
                                 name.starts_with("pto.pset") || name.starts_with("pto.plt");
  if (is_register_level || name.starts_with("llvm.") || name.starts_with("memref."))
    return "this operation is at the register level, and gfsim runs only the tile level of PTO";
  if (name.starts_with("pto."))
    return "unknown operation; gfsim runs the tile level of PTO, and not the register level";
  return "unknown operation";
}

Syntax parse(const Source& source) { return Parser(source).run(); }

}  // namespace gfsim::pto::assembly
