#include "traces/assembly/text/lexer.h"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "support/text.h"
#include "traces/assembly/limits.h"

namespace gfsim::pto::assembly {
namespace {

using CharacterSet = std::array<bool, 256>;

constexpr CharacterSet letters_digits_and(std::string_view marks) {
  CharacterSet set{};
  for (std::size_t c = 0; c < set.size(); ++c) {
    set[c] = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
             marks.find(static_cast<char>(c)) != marks.npos;
  }
  return set;
}

constexpr CharacterSet word_characters = letters_digits_and("_$."),
                       name_characters = letters_digits_and("_$.-");

bool in_word(char c) { return word_characters[static_cast<unsigned char>(c)]; }
bool is_decimal(char c) { return c >= '0' && c <= '9'; }

class Lexer {
 public:
  explicit Lexer(const Source& source)
      : source_(source), next_(source.text().data()), end_(next_ + source.text().size()) {}

  Tokens run() {
    std::vector<Token>& list = tokens_.list;
    list.reserve(std::min(source_.text().size() / 8, max_tokens));
    std::vector<std::pair<std::size_t, Location>> locations;
    for (Token token = scan(); token.kind != Token::Kind::end; token = scan()) {
      if (starts_location(token)) {
        locations.emplace_back(list.size(), scan_location());
      } else if (depth_ == 0 && is_alias(token) && accept('=')) {
        define_alias(token);
      } else {
        list.push_back(without_alias(token));
      }
    }
    // The aliases of locations are defined at the end of a file.
    for (const auto& [position, location] : locations) tokens_.origins[position] = origin_of(location);
    const std::string_view text = source_.text();
    list.push_back({text.substr(text.find_last_not_of(" \t\r\n") + 1, 0), Token::Kind::end});
    return std::move(tokens_);
  }

 private:
  // What a `loc(...)` names first: a place, or else an alias.
  struct Location {
    Origin origin;
    std::string_view alias;
  };

  // The text ends in a null character, so looking one ahead is safe.
  void skip_space() {
    for (;; ++next_) {
      if (next_[0] == '/' && next_[1] == '/') next_ = std::find(next_, end_, '\n');
      if (*next_ != ' ' && *next_ != '\n' && *next_ != '\t' && *next_ != '\r') return;
    }
  }

  bool accept(char mark) {
    skip_space();
    if (*next_ != mark) return false;
    ++next_;
    return true;
  }

  void skip(const CharacterSet& set) {
    while (set[static_cast<unsigned char>(*next_)]) ++next_;
  }

  void skip_string() {
    const char* const start = next_;
    for (++next_; *next_ != '"'; ++next_) {
      if (*next_ == '\\') ++next_;
      if (next_ >= end_ || *next_ == '\n') fail(start, "this string does not end");
    }
    ++next_;
  }

  void skip_angle_brackets() {
    const char* const start = next_;
    for (std::size_t depth = 0;;) {
      if (next_ == end_) fail(start, "this '<' is never closed; is the file cut short?");
      if (*next_ == '"') {
        skip_string();
        continue;
      }
      const char c = *next_++;
      if (c == '<') ++depth;
      if (c == '>' && next_[-2] != '-' && --depth == 0) return;
    }
  }

  Token scan() {
    skip_space();
    const char* const start = next_;
    if (start == end_) return {};
    if (++scanned_ > max_tokens)
      fail(start, fmt::format("a program may have at most {} tokens", with_commas(max_tokens)));
    // The properties of a quoted operation, `<{...}>`, are attributes like any others.
    if (start[0] == '<' && start[1] == '{') ++next_;
    const char* const first = next_;
    const Token::Kind kind = skip_token();
    const Token token{{first, next_}, kind};
    if (token.is('}') && *next_ == '>') ++next_;
    depth_ += token.opens() - token.closes();
    return token;
  }

  Token::Kind skip_token() {
    using enum Token::Kind;
    const char* const start = next_;
    const char c = *start;
    if (c == '%' || c == '^' || c == '@') return skip_name();
    if (is_decimal(c) || (c == '-' && is_decimal(start[1]))) {
      for (++next_; in_word(*next_) || ((*next_ == '-' || *next_ == '+') && (next_[-1] | ' ') == 'e');)
        ++next_;
      return number;
    }
    if (c == '"') {
      skip_string();
      return string;
    }
    if (c == '!' || c == '#' || in_word(c)) {
      ++next_;
      skip(word_characters);
      if (*next_ != '<' || Token{{start, next_}, word}.is_dotted()) return word;
    }
    if (*next_ == '<') {
      skip_angle_brackets();
      return atom;
    }
    const bool arrow = c == '-' && start[1] == '>';
    if (!arrow && std::string_view("()[]{},:=?").find(c) == std::string_view::npos) {
      fail(start, c > ' ' && c < 0x7f
                      ? fmt::format("unexpected character '{}'", c)
                      : fmt::format("unexpected byte 0x{:02X}", static_cast<unsigned char>(c)));
    }
    next_ += arrow ? 2 : 1;
    return punctuation;
  }

  Token::Kind skip_name() {
    const char sigil = *next_++;
    const char* const name = next_;
    if (sigil == '@' && *next_ == '"') {
      skip_string();
    } else {
      skip(name_characters);
      if (next_[-1] == '-' && *next_ == '>') --next_;
    }
    if (next_ == name) fail(name - 1, fmt::format("a name must follow '{}'", sigil));
    if (sigil == '%' && next_[0] == '#' && is_decimal(next_[1])) {
      for (++next_; is_decimal(*next_);) ++next_;
    }
    return sigil == '%' ? Token::Kind::value : sigil == '@' ? Token::Kind::symbol : Token::Kind::label;
  }

  bool starts_location(const Token& token) { return token.is_word("loc") && accept('('); }

  Location scan_location() {
    const char* const start = next_;
    Location location;
    for (std::size_t depth = 1; depth > 0;) {
      if (next_ == end_) fail(start - 1, "this 'loc(' is never closed; is the file cut short?");
      const char* const first = next_;
      if (*next_ == '"') {
        skip_string();
        if (location.origin.file.empty()) location.origin = scan_origin({first + 1, next_ - 1});
      } else if (*next_++ == '#') {
        skip(word_characters);
        if (location.alias.empty()) location.alias = {first, next_};
      } else if (*first == '(') {
        ++depth;
      } else if (*first == ')') {
        --depth;
      }
    }
    return location;
  }

  Origin scan_origin(std::string_view file) {
    Origin origin{file};
    if (*next_ != ':' || file.size() > max_alias_bytes) return {};
    next_ = std::from_chars(next_ + 1, end_, origin.line).ptr;
    if (*next_ == ':') next_ = std::from_chars(next_ + 1, end_, origin.column).ptr;
    return origin.line == 0 ? Origin{} : origin;
  }

  Origin origin_of(const Location& location) const {
    const auto found = named_origins_.find(location.alias);
    return location.origin.file.empty() && found != named_origins_.end() ? found->second : location.origin;
  }

  static bool is_alias(const Token& token) {
    return token.kind == Token::Kind::word && (token.text[0] == '#' || token.text[0] == '!');
  }

  Token without_alias(const Token& token) const {
    if (!is_alias(token)) return token;
    const auto found = tokens_.aliases.find(token.text);
    return found == tokens_.aliases.end() ? token : found->second;
  }

  void define_alias(const Token& name) {
    const Token value = scan();
    if (starts_location(value)) {
      named_origins_[name.text] = origin_of(scan_location());
      return;
    }
    if (value.kind == Token::Kind::end || value.closes()) fail(name.text, "this alias lacks a value");
    if (value.text.size() > max_alias_bytes)
      fail(name.text, fmt::format("an alias may stand for at most {} bytes", with_commas(max_alias_bytes)));
    // No operation that we run takes a list or a dictionary by its alias.
    if (!value.opens()) tokens_.aliases[name.text] = without_alias(value);
    while (depth_ > 0) {
      if (scan().kind == Token::Kind::end) fail(value.text, "this bracket is never closed");
    }
    if (accept(':')) scan();
  }

  template <class Place>
  [[noreturn]] void fail(Place place, std::string_view message) const {
    std::string_view operation;
    for (const Token& token : tokens_.list) {
      if (token.is_dotted()) operation = token.text;
    }
    source_.fail(place, operation, message);
  }

  const Source& source_;
  const char *next_, *end_;
  std::size_t scanned_ = 0;
  std::ptrdiff_t depth_ = 0;
  Tokens tokens_;
  std::map<std::string_view, Origin> named_origins_;
};

}  // namespace

std::string_view Token::content() const {
  std::string_view inside = kind == Kind::symbol ? text.substr(1) : text;
  if (inside.starts_with('"')) return inside.substr(1, inside.size() - 2);
  if (kind != Kind::atom) return inside;
  while (!inside.empty() && !in_word(inside.back())) inside.remove_suffix(1);
  std::size_t start = inside.size();
  while (start > 0 && in_word(inside[start - 1])) --start;
  return inside.substr(start);
}

Tokens tokenize(const Source& source) { return Lexer(source).run(); }

}  // namespace gfsim::pto::assembly
