#include <fmt/format.h>

#include "backends/graph/tokens.h"
#include "support/error.h"
#include "support/mix.h"
#include "support/nearest.h"
#include "support/number.h"
#include "support/text.h"

namespace gfsim {
namespace {

struct ValueRange {
  Word low = 0, high = 0;
  std::optional<Series> series = {};  // in place of random values; it wraps to the field
};

// The values that blocks want generated, for each name of a field that one reads.
ByName<ValueRange> generated_ranges(const Graph& graph) {
  ByName<ValueRange> ranges;
  const auto range_of = [&](const std::string& field) -> ValueRange& {
    return ranges.try_emplace(field, ValueRange{.high = ~Word{0}}).first->second;
  };
  for (const BlockNode& node : graph.blocks) {
    const BlockView block(graph, node);
    for (const ParamSpec& param : node.spec->params) {
      if (param.generated_series != nullptr)
        range_of(block.text(param.name)).series = param.generated_series(block);
      if (param.generated_max == nullptr) continue;
      const auto limit = [&, max = param.generated_max(block)](const std::string& field) {
        range_of(field).high = std::min(range_of(field).high, max);
      };
      if (param.kind == ParamKind::field) limit(block.text(param.name));
      if (param.kind != ParamKind::expression) continue;
      for (const Expression::Node& operation : block.expression(param.name).nodes) {
        if (operation.op == Op::field) limit(operation.name);
      }
    }
  }
  return ranges;
}

ValueRange parse_value_range(std::string_view text) {
  if (trimmed(text) == "index") return {.series = Series{}};
  const std::size_t dots = text.find("..");
  const auto low = parse_unsigned(text.substr(0, dots));
  const auto high = dots == text.npos ? low : parse_unsigned(text.substr(dots + 2));
  if (!low || !high || *low > *high) throw Error("give its values as N, LOW..HIGH or index");
  return {*low, *high};
}

// A stream for each name, so that adding a field or a source leaves the values of the others alone.
std::uint64_t stream_for(std::uint64_t seed, std::string_view name) {
  for (const unsigned char c : name) seed = mix(seed) ^ c;
  return mix(seed);
}

class TokenGenerator final : public TokenSupply {
 public:
  TokenGenerator(FrozenGraph frozen, const TokenRecipe& recipe)
      : TokenSupply(std::move(frozen)), count_(recipe.count), made_(sources.size()), fields_(sources.size()) {
    const ByName<ValueRange> wanted = generated_ranges(*graph);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const std::uint64_t stream = stream_for(recipe.seed, sources[i].path);
      for (const NamedField& field : sources[i].layout->fields()) {
        const auto found = wanted.find(field.name);
        ValueRange range = found == wanted.end() ? ValueRange{.high = ~Word{0}} : found->second;
        range.high = std::min(range.high, low_bits(field.width));
        fields_[i].push_back({&field, range, stream_for(stream, field.name)});
      }
    }
    for (const std::string& range : recipe.ranges) {
      try {
        narrow(range);
      } catch (const Error& error) {
        throw Error(fmt::format("the range '{}': {}", printable(range), error.what()));
      }
    }
  }

  double fraction_supplied() const override {
    return count_ == 0 ? 1 : static_cast<double>(std::ranges::min(made_)) / static_cast<double>(count_);
  }

 private:
  struct GeneratedField {
    const NamedField* field;
    ValueRange range;
    std::uint64_t stream;
  };

  void narrow(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == text.npos) throw Error("write it as FIELD=LOW..HIGH");
    const std::string_view name = trimmed(text.substr(0, equals));
    const ValueRange range = parse_value_range(text.substr(equals + 1));
    const bool qualified = name.find('.') != name.npos;
    std::vector<std::string> others;
    bool found = false;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      for (GeneratedField& generated : fields_[i]) {
        const NamedField& field = *generated.field;
        if (name != others.emplace_back(qualified ? sources[i].path + "." + field.name : field.name))
          continue;
        if (range.high > low_bits(field.width))
          throw Error(fmt::format("{} holds at most {}", name, low_bits(field.width)));
        generated.range = range;
        found = true;
      }
    }
    if (found) return;
    throw Error(others.empty() ? "no source has any field"
                               : fmt::format("no source has that field{}",
                                             suggestion(name, {others.begin(), others.end()})));
  }

  bool next(std::size_t wanted, Offer& offer) override {
    if (made_[wanted] == count_) return false;
    const std::uint64_t position = made_[wanted]++;
    offer.source = wanted;
    offer.token.assign(sources[wanted].layout->words(), 0);
    for (auto& [field, range, stream] : fields_[wanted]) {
      for (std::size_t element = 0; element < field->count; ++element) {
        const Area values = Area{range.high - range.low} + 1;
        const Word drawn = range.low + static_cast<Word>(mix(stream += mix_step) * values >> 64);
        field->set(offer.token.data(),
                   range.series ? range.series->first + position * range.series->step : drawn, element);
      }
    }
    return true;
  }

  std::uint64_t count_;
  std::vector<std::uint64_t> made_;
  std::vector<std::vector<GeneratedField>> fields_;  // of each source
};

}  // namespace

std::unique_ptr<TokenSupply> generate_tokens(FrozenGraph graph, const TokenRecipe& recipe) {
  return std::make_unique<TokenGenerator>(std::move(graph), recipe);
}

}  // namespace gfsim
