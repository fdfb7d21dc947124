// Members of a provider that are compile-time constants if its binding knows them, and are otherwise fixed at
// construction. A provider is `template <class B>`, and B is the binding.
#pragma once

#include <cstdlib>

#include "sim/kernel/block.h"
#include "sim/payload/interpreter.h"

namespace gfsim {

// The binding that knows nothing. One for a single graph also has, for each list and expression:
//   static std::uint64_t item(Named<"list">, std::size_t index);
//   static void evaluate(Named<"param">, const Word* token, const Word* constants, Word* results);
struct Prebuilt {
  static consteval std::uint64_t number(std::string_view /*name*/, std::string_view /*part*/) {
    return not_known;
  }
};

struct BoundNumber {
  std::string_view name;
  std::uint64_t value;
};

consteval std::uint64_t bound_number(std::string_view name, std::string_view part,
                                     std::span<const BoundNumber> binding) {
  for (const BoundNumber& number : binding) {
    if (number.name.starts_with(name) && number.name.substr(name.size()) == part) return number.value;
  }
  return not_known;
}

// The binding of a block that has plain queues (see Site) and these numbers.
template <const auto& numbers>
struct Usual {
  static consteval std::uint64_t number(std::string_view name, std::string_view part) {
    for (const std::string_view one : {".rate", ".banks", ".each.rate", ".each.period", ".each.refill"}) {
      if (part == one) return 1;
    }
    return bound_number(name, part, numbers);
  }
};

template <class Provider, bool on_fastest_clock = false>
std::unique_ptr<PrebuiltBlock> make_block(const Site& site) {
  struct Holder final : PrebuiltBlock {
    explicit Holder(const Site& site) : provider(site) {}
    [[gnu::flatten]] Wakes take_turn(Time now) override {
      if (!on_fastest_clock && provider.period() != 1 && now % provider.period() != 0) return {};
      Turn turn{now};
      provider.work(turn);
      return on_fastest_clock ? provider.end_on_fastest_clock(turn) : provider.end(turn);
    }
    const Block& block() const override { return provider; }
    Provider provider;
  };
  return std::make_unique<Holder>(site);
}

template <template <class> class Provider>
std::unique_ptr<PrebuiltBlock> make_prebuilt(const Site& site) {
  return make_block<Provider<Prebuilt>>(site);
}

inline constexpr std::array<BoundNumber, 0> any_numbers{};

// The same, for a kind whose turns are so short that its usual form is worth compiling too.
template <template <class> class Provider, const auto& numbers = any_numbers>
std::unique_ptr<PrebuiltBlock> make_usual_or_prebuilt(const Site& site) {
  const auto holds = [&](const BoundNumber& usual) { return site.number(usual.name) == usual.value; };
  if (!site.has_plain_queues() || !std::ranges::all_of(numbers, holds)) return make_prebuilt<Provider>(site);
  return make_block<Provider<Usual<numbers>>, true>(site);
}

template <std::size_t Size>
struct Name {
  consteval Name(const char (&literal)[Size]) { std::copy_n(literal, Size, text); }
  constexpr std::string_view view() const { return {text, Size - 1}; }
  char text[Size]{};
};

template <Name>
struct Named {};

// A number of the block's binding, such as "entries" or "in.rate".
template <class B, Name name, Name part = "">
class Number {
 public:
  static constexpr std::uint64_t known = B::number(name.view(), part.view());

  explicit Number(const Site& site) {
    if constexpr (known == not_known) value_ = site.number(std::string(name.view()).append(part.view()));
  }
  operator std::uint64_t() const { return known != not_known ? known : value_; }

 private:
  std::uint64_t value_ = 0;
};

// A list parameter. When specialized, an item at a constant index is a constant.
template <class B, Name name>
class List {
 public:
  explicit List(const Site& site) : items_(site.list(name.view()).data()) {}
  std::uint64_t operator[](std::size_t index) const {
    if constexpr (requires { B::item(Named<name>{}, index); }) return B::item(Named<name>{}, index);
    return items_[index];
  }

 private:
  const std::uint64_t* items_;
};

// A field parameter.
template <class B, Name name>
class Bits {
 public:
  explicit Bits(const Site& site)
      : count(site), width(site), offset(site), stride_(site), mask_(low_bits(width)) {}

  Word get(const Token* token, std::size_t element = 0) const {
    if constexpr (decltype(count)::known == 0) return 0;
    if constexpr (in_halfwords()) {
      std::uint16_t value = 0;
      std::memcpy(&value, reinterpret_cast<const std::byte*>(token->words()) + offset / 8 + 2 * element, 2);
      return value & mask();
    }
    const std::size_t bit = offset + element * stride_;
    return token->words()[bit / 64] >> (bit % 64) & mask();
  }
  // The value fits the field.
  void set(Token* token, Word value, std::size_t element = 0) const {
    if constexpr (in_halfwords()) {
      std::memcpy(reinterpret_cast<std::byte*>(token->words()) + offset / 8 + 2 * element, &value, 2);
      return;
    }
    const std::size_t bit = offset + element * stride_;
    Word& word = token->words()[bit / 64];
    word = (word & ~(mask() << (bit % 64))) | value << (bit % 64);
  }
  // A faster `set`, for an element that is still 0.
  void fill(Token* token, Word value, std::size_t element = 0) const {
    const std::size_t bit = offset + element * stride_;
    token->words()[bit / 64] |= value << (bit % 64);
  }
  // Calls visit(value, element) for a list that ends at its first 0, and returns its length.
  std::size_t for_each(const Token* token, auto&& visit) const {
    std::size_t element = 0;
    for (Word value = 0; element < count && (value = get(token, element)) != 0; ++element)
      visit(value, element);
    return element;
  }
  // Calls visit(element) for each 1 in an array of bits that is mostly 0.
  void for_each_one(const Token* token, auto&& visit) const {
    const Word* words = token->words() + offset / 64;
    for (std::size_t base = 0; base < count; base += 64) {
      if (const Word ones = *words++ >> (offset % 64) & low_bits(count - base); ones != 0) [[unlikely]] {
        for_each_bit(ones, [&](std::size_t bit) { visit(base + bit); });
      }
    }
  }
  Word mask() const { return width.known != not_known ? low_bits(width) : mask_; }

  Number<B, name, ".count"> count;  // 0 if the field is absent
  Number<B, name, ".width"> width;
  Number<B, name, ".offset"> offset;

 private:
  // Such a list, as of tags, needs no shifting: an array starts a word, and its padding is 0.
  static consteval bool in_halfwords() {
    const std::uint64_t elements = B::number(name.view(), ".count");
    return std::endian::native == std::endian::little && B::number(name.view(), ".stride") == 16 &&
           elements != not_known && elements > 1;
  }

  Number<B, name, ".stride"> stride_;
  Word mask_;
};

// A fixed number of items, which lie in place if that number is known.
template <class Item, std::uint64_t known>
class Items {
 public:
  explicit Items(std::size_t count) {
    if constexpr (!in_place) items_ = std::vector<Item>(count);
  }
  Item& operator[](std::size_t index) { return items_[index]; }
  const Item& operator[](std::size_t index) const { return items_[index]; }
  Item* data() { return items_.data(); }

 private:
  static constexpr bool in_place = known != not_known;

  std::conditional_t<in_place, std::array<Item, in_place ? known : 0>, std::vector<Item>> items_{};
};

// An item for each port of a group, or each bank of ports, or each number of a list.
template <class B, Name name, class Item, Name counted_by = ".count">
class PerElement : public Items<Item, Number<B, name, counted_by>::known> {
 public:
  explicit PerElement(const Site& site)
      : Items<Item, Number<B, name, counted_by>::known>(Number<B, name, counted_by>(site)) {}
};

// An expression parameter.
template <class B, Name name>
class Formula {
 public:
  static constexpr bool compiled = requires { B::evaluate(Named<name>{}, nullptr, nullptr, nullptr); };

  explicit Formula(const Site& site, std::span<const std::uint64_t> targets = {})
      : constants_(site.graph_constants()), interpreter_(site.expression(name.view()), constants_, targets) {}
  void operator()(const Token* token, Word* results) {
    if constexpr (compiled) {
      B::evaluate(Named<name>{}, token->words(), constants_, results);
    } else {
      interpreter_(token->words(), results);
    }
  }
  // Sets fields of the token to the results; `targets` has the offset and the width of each.
  void rewrite(Token* token, const auto& targets, std::size_t cleared_words) {
    if constexpr (compiled) {
      constexpr std::size_t count = B::number(name.view(), ".count");
      std::array<Word, count> results;
      (*this)(token, results.data());
      std::fill_n(token->words(), cleared_words, 0);
#pragma GCC unroll 8
      for (std::size_t i = 0; i != count; ++i) {
        const Field target{static_cast<std::uint32_t>(targets[2 * i]),
                           static_cast<std::uint32_t>(targets[2 * i + 1])};
        target.set(token->words(), results[i]);
      }
    } else {
      interpreter_.rewrite(token->words(), cleared_words);
    }
  }
  // For an expression with one result.
  Word operator()(const Token* token) {
    Word result = 0;
    (*this)(token, &result);
    return result;
  }

 private:
  const Word* constants_;
  struct None {
    explicit None(const auto&... /*unused*/) {}
  };
  [[no_unique_address]] std::conditional_t<compiled, None, Interpreter> interpreter_;
};

// An array of zeros whose pages cost nothing until they are used.
template <class Item>
class Zeroed {
 public:
  explicit Zeroed(std::size_t count)
      // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may be a pointer
      : items_(static_cast<Item*>(std::calloc(count, sizeof(Item))), std::free) {
    if (!items_) throw std::bad_alloc();
  }
  Item& operator[](std::size_t index) const { return items_.get()[index]; }

 private:
  std::unique_ptr<Item, void (*)(void*)> items_;
};

}  // namespace gfsim
