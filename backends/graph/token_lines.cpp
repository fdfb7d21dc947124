#include <fmt/format.h>

#include "backends/graph/json_slice.h"
#include "backends/graph/tokens.h"
#include "support/number.h"

namespace gfsim {
namespace {

constexpr std::string_view source_key = "@source";

// What `token_line` adds to a token's fields.
bool is_annotation(std::string_view key) { return key == "@sink" || key == "@observe" || key == "@time"; }

Word sign_bit(const Field& field) { return Word{1} << (field.width - 1); }

std::string text_of(const NamedField& field, Word bits) {
  const bool negative = field.is_signed && bits >= sign_bit(field);
  return negative ? "-" + std::to_string(-bits & low_bits(field.width)) : std::to_string(bits);
}

Word as_field_value(pto::Json json, const NamedField& field) {
  if (std::int64_t value = 0; field.is_signed && json.get(value) == simdjson::SUCCESS) {
    const auto bits = static_cast<Word>(value);
    if (bits + sign_bit(field) > low_bits(field.width))
      pto::refuse_value(json, fmt::format("a number from -{} to {}", sign_bit(field), sign_bit(field) - 1));
    return bits & low_bits(field.width);
  }
  if (json.is_bool()) return json.get_bool().value_unsafe() ? 1 : 0;
  const auto written = json.is_string() ? parse_unsigned(pto::as_text(json)) : std::nullopt;
  return written && *written <= low_bits(field.width) ? *written : pto::as_whole(json, low_bits(field.width));
}

void set_from_json(const Layout& layout, const std::string& name, pto::Json json, Word* token) {
  const NamedField* field = nullptr;
  try {
    field = &layout.at(name);
  } catch (const Error& error) {
    throw pto::FieldError(error.what());
  }
  if (field->count == 1 && !json.is_array()) return field->fill(token, as_field_value(json, *field));
  pto::for_each_item(pto::as_list(json, field->count), [&](pto::Json item, std::size_t element) {
    field->fill(token, as_field_value(item, *field), element);
  });
}

class TokenFile final : public TokenSupply {
 public:
  TokenFile(FrozenGraph frozen, InputFile file)
      : TokenSupply(std::move(frozen)), json_(std::move(file)), is_array_(json_.accept('[')) {
    if (!json_.skip_space() || (is_array_ && json_.accept(']')))
      throw Error(json_.file().name() + " holds no tokens");
  }

  double fraction_supplied() const override { return json_.file().fraction_read(); }

 private:
  bool next(std::size_t /*wanted*/, Offer& offer) override {
    if (!is_array_ && !json_.skip_space()) return false;
    json_.decode(json_.take(), "", [&](pto::Json object) { decode(object, offer); });
    if (!is_array_ || json_.accept(',')) return true;
    json_.expect(']', "',' or ']' after a token");
    if (json_.skip_space()) json_.fail_expecting("the end of the file");
    is_array_ = false;
    return true;
  }

  void decode(pto::Json object, Offer& offer) const {
    if (!object.is_object()) pto::refuse_value(object, "a token, as an object of its fields");
    offer.source = source_of(object);
    const Layout& layout = *sources[offer.source].layout;
    offer.token.assign(layout.words(), 0);
    for_each_member(object, [&](const std::string& name, pto::Json value) {
      if (name != source_key && !is_annotation(name)) set_from_json(layout, name, value, offer.token.data());
    });
  }

  std::size_t source_of(pto::Json object) const {
    pto::Json named;
    if (object[source_key].get(named) != simdjson::SUCCESS) {
      if (sources.size() == 1) return 0;
      throw pto::FieldError(
          fmt::format(R"(the graph has {} sources, so say whose token this is, as in "{}": "{}")",
                      sources.size(), source_key, sources.front().path));
    }
    const std::string path = as_short_name(pto::as_text(named));
    const auto found = std::ranges::lower_bound(sources, path, {}, &Terminal::path);
    if (found != sources.end() && found->path == path)
      return static_cast<std::size_t>(found - sources.begin());
    std::vector<std::string_view> known(sources.size());
    std::ranges::transform(sources, known.begin(), &Terminal::path);
    pto::refuse_name("source", path, known);
  }

  JsonSlicer json_;
  bool is_array_;  // and its end has not been read
};

}  // namespace

std::unique_ptr<TokenSupply> read_tokens(FrozenGraph graph, InputFile file) {
  return std::make_unique<TokenFile>(std::move(graph), std::move(file));
}

// Names are identifiers and values are numbers, so there is nothing to escape.
std::string token_line(const Terminal& sink, Time time, const Word* token, std::string_view key) {
  std::string line = fmt::format(R"({{"{}":"{}","@time":{})", key, sink.path, time);
  for (const NamedField& field : sink.layout->fields()) {
    line.append(",\"").append(field.name).append(field.count == 1 ? "\":" : "\":[");
    for (std::size_t i = 0; i < field.count; ++i)
      line.append(i == 0 ? "" : ",").append(text_of(field, field.get(token, i)));
    if (field.count > 1) line += ']';
  }
  return line + "}\n";
}

}  // namespace gfsim
