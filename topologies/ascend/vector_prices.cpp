#include "topologies/ascend/vector_prices.h"

#include <fmt/format.h>

#include <cmath>

#include "traces/opcode.h"

namespace gfsim::ascend {
namespace {

enum class SizedBy : std::uint8_t { output, first_input, largest };
enum class Basis : std::uint8_t { measured, analogy, fitted, guessed };

struct VectorPrice {
  std::string_view opcode;
  double per_repeat, per_narrow_repeat;
  Word fixed;
  SizedBy sized_by;
  Basis basis;
};

constexpr auto vector_prices = std::to_array<VectorPrice>({
#define VECTOR_PRICE(opcode, wide, narrow, fixed, sized_by, basis) \
  {#opcode, wide, narrow, fixed, SizedBy::sized_by, Basis::basis},
#include "topologies/ascend/vector_prices.def"
#undef VECTOR_PRICE
});

// One with a suffix, such as TFILLPAD_INPLACE, has the price of the plain one.
std::optional<VectorPrice> listed_price(std::string_view opcode) {
  const auto found =
      std::ranges::find(vector_prices, opcode.substr(0, opcode.find('_')), &VectorPrice::opcode);
  return found == vector_prices.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::vector<KeySpec> vector_price_keys() {
  constexpr Word most = 65535;
  std::vector<KeySpec> keys{KeySpec::number("vector.*.cycles_per_repeat", price_scale, 0, most,
                                            "Overrides the cycles for each 256 bytes"),
                            KeySpec::number("vector.*.cycles_per_repeat_16_bit", price_scale, 0, most,
                                            "The same for elements of 1 or 2 bytes, if it differs"),
                            KeySpec::number("vector.*.fixed_cycles", 24, 0, most,
                                            "Overrides the cycles that do not depend on the size")};
  keys[0].decimals = keys[1].decimals = 2;
  for (KeySpec& key : keys) {
    for (const pto::OpcodeInfo& info : pto::opcodes) key.names.emplace_back(info.name);
  }
  return keys;
}

void describe_vector_prices(Description& description, const Config& config) {
  constexpr VectorPrice unlisted{"", 2, 2, 24, SizedBy::largest, Basis::guessed};
  Description::Caveat guesses{
      "guessed_prices",
      "a guessed price",
      "No measurement of that opcode is published; give yours as [vector.OPCODE] in the config.",
      {}};
  for (const pto::OpcodeInfo& info : pto::opcodes) {
    const std::optional<VectorPrice> listed = listed_price(info.name);
    const VectorPrice price = listed.value_or(unlisted);
    bool overridden = false;
    const auto value_of = [&](std::string_view name, Word usual) {
      const std::string key = fmt::format("vector.{}.{}", info.name, name);
      overridden = overridden || config.given(key);
      return config.given(key) ? config[key] : usual;
    };
    const auto scaled = [](double cycles) { return static_cast<Word>(std::lround(cycles * price_scale)); };
    const auto list = [&](const char* table, Word value) {
      description.feed[std::string("by_opcode.") + table] += fmt::format("{} {} ", info.name, value);
    };
    const Word per_repeat = value_of("cycles_per_repeat", scaled(price.per_repeat));
    list("per_repeat", per_repeat);
    list("per_repeat.16_bit",
         value_of("cycles_per_repeat_16_bit", overridden ? per_repeat : scaled(price.per_narrow_repeat)));
    list("fixed", value_of("fixed_cycles", price.fixed));
    list("sized_by", static_cast<Word>(price.sized_by));
    const bool runs_on_vector = listed || (info.engine == pto::EngineKind::vec && info.roles != "view");
    if (price.basis == Basis::guessed && runs_on_vector && !overridden)
      guesses.opcodes.emplace_back(info.name);
  }
  description.caveats.push_back(std::move(guesses));
}

}  // namespace gfsim::ascend
