// Members of a provider that are compile-time constants when it is specialized, and fixed at construction
// when it is prebuilt. A provider is `template <class B>`, and B says which.
#pragma once

#include <cstdlib>

#include "sim/block.h"
#include "sim/interpreter.h"

namespace gfsim {

// A specialized B has `specialized = true` and instead:
//   static consteval std::uint64_t number(std::string_view name, std::string_view part);  // of name + part
//   static std::uint64_t item(Named<"list">, std::size_t index);
//   static void evaluate(Named<"param">, const Word* token, const Word* constants, Word* results);
struct Prebuilt {
  static constexpr bool specialized = false;
};

template <template <class> class Provider>
std::unique_ptr<Block> make_prebuilt(const Site& site) {
  return std::make_unique<Provider<Prebuilt>>(site);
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
  explicit Number(const Site& site) {
    if constexpr (!B::specialized) value_ = site.number(std::string(name.view()).append(part.view()));
  }
  operator std::uint64_t() const {
    if constexpr (B::specialized) return B::number(name.view(), part.view());
    return value_;
  }

 private:
  std::uint64_t value_ = 0;
};

// A list parameter. When specialized, an item at a constant index is a constant.
template <class B, Name name>
class List {
 public:
  explicit List(const Site& site) : items_(site.list(name.view()).data()) {}
  std::uint64_t operator[](std::size_t index) const {
    if constexpr (B::specialized) return B::item(Named<name>{}, index);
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
    const std::size_t bit = offset + element * stride_;
    return token->words()[bit / 64] >> (bit % 64) & mask();
  }
  // The value fits the field.
  void set(Token* token, Word value, std::size_t element = 0) const {
    const std::size_t bit = offset + element * stride_;
    Word& word = token->words()[bit / 64];
    word = (word & ~(mask() << (bit % 64))) | value << (bit % 64);
  }
  // Calls visit(value, element) for a list that ends at its first 0, and returns its length.
  std::size_t for_each(const Token* token, auto&& visit) const {
    std::size_t element = 0;
    for (Word value = 0; element < count && (value = get(token, element)) != 0; ++element)
      visit(value, element);
    return element;
  }
  Word mask() const { return B::specialized ? low_bits(width) : mask_; }

  Number<B, name, ".count"> count;  // 0 if the field is absent
  Number<B, name, ".width"> width;
  Number<B, name, ".offset"> offset;

 private:
  Number<B, name, ".stride"> stride_;
  Word mask_;
};

// A group of at most one port.
template <class B, Name name>
class Port {
 public:
  explicit Port(const Site& site)
      : connected(site), rate(site), words(site), queue_(connected ? site.queues(name.view())[0] : nullptr) {}
  SimQueue* operator->() const { return queue_; }

  Number<B, name, ".count"> connected;
  Number<B, name, ".rate"> rate;
  Number<B, name, ".words"> words;

 private:
  SimQueue* queue_;
};

template <class B, Name name>
class Ports {
 public:
  explicit Ports(const Site& site)
      : count(site), rate(site), words(site), queues_(site.queues(name.view())) {}
  SimQueue& operator[](std::size_t port) const { return *queues_[port]; }

  Number<B, name, ".count"> count;
  Number<B, name, ".rate"> rate;
  Number<B, name, ".words"> words;

 private:
  std::vector<SimQueue*> queues_;
};

// The ports of an input group that need a visit, so that cost follows tokens and not lanes. A push marks one.
template <class B, Name name>
class MarkedLanes {
 public:
  // If `outputs` names a group, so does room that comes on the lane's port in it, after a refusal.
  explicit MarkedLanes(const Site& site, std::string_view outputs = "") : count_(site) {
    const std::vector<SimQueue*> in = site.queues(name.view());
    const std::vector<SimQueue*> out = outputs.empty() ? std::vector<SimQueue*>() : site.queues(outputs);
    for (std::size_t lane = 0; lane < in.size(); ++lane) {
      const std::uint64_t bit = std::uint64_t{1} << (lane % 64);
      in[lane]->mark_on_push(marks_[lane / 64], bit);
      if (lane < out.size()) out[lane]->mark_on_room(marks_[lane / 64], bit);
    }
  }
  MarkedLanes(const MarkedLanes&) = delete;

  void mark(std::size_t lane, bool marked = true) {
    marks_[count_ <= 64 ? 0 : lane / 64] |= std::uint64_t{marked} << (lane % 64);
  }

  // Visits marked lanes in order. A lane stays marked if its visit returns true.
  void visit(auto&& visit_lane) {
    for (std::size_t word = 0; word * 64 < count_; ++word) {
      for (std::uint64_t rest = marks_[word]; rest != 0; rest &= rest - 1) {
        if (!visit_lane(word * 64 + static_cast<unsigned>(std::countr_zero(rest))))
          marks_[word] ^= rest & -rest;
      }
    }
  }

 private:
  Number<B, name, ".count"> count_;
  std::array<std::uint64_t, max_ports / 64> marks_{};
};

// An expression parameter.
template <class B, Name name>
class Formula {
 public:
  explicit Formula(const Site& site) : constants_(site.graph_constants()) {
    if constexpr (!B::specialized) {
      interpreter_ = std::make_unique<Interpreter>(site.expression(name.view()), constants_);
    }
  }
  void operator()(const Token* token, Word* results) {
    if constexpr (B::specialized) {
      B::evaluate(Named<name>{}, token->words(), constants_, results);
    } else {
      (*interpreter_)(token->words(), results);
    }
  }

 private:
  const Word* constants_;
  std::unique_ptr<Interpreter> interpreter_;
};

// An array of zeros whose pages cost nothing until they are used.
template <class Item>
class Zeroed {
 public:
  explicit Zeroed(std::size_t count)
      : items_(static_cast<Item*>(std::calloc(count, sizeof(Item))), std::free) {
    if (!items_) throw std::bad_alloc();
  }
  Item& operator[](std::size_t index) const { return items_.get()[index]; }

 private:
  std::unique_ptr<Item, void (*)(void*)> items_;
};

}  // namespace gfsim
