// A token as a `compute` lambda sees it: fields that read as Vars, and copies with some of them changed.
#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

// The part of a Record that does not depend on its type.
class FieldValues {
 public:
  using Place = std::pair<std::uint64_t, std::uint64_t>;  // an offset and a width

  // Until it is set, a field reads as the input's if `keeps_input`, and otherwise as 0.
  FieldValues(Layout layout, bool keeps_input) : layout_(std::move(layout)), keeps_input_(keeps_input) {}

  // An unknown field or element is an Error.
  Var get(const std::string& field, std::size_t element) const;
  void set(const std::string& field, std::size_t element, const Var& value);
  // Takes each element that `other` has under the same name after `prefix`.
  void copy_from(const FieldValues& other, const std::string& prefix = "");

  const Layout& layout() const { return layout_; }
  bool keeps_input() const { return keeps_input_; }
  const std::map<Place, Var>& changes() const { return changes_; }

 private:
  Place place_of(const std::string& field, std::size_t element) const;

  Layout layout_;
  bool keeps_input_;
  std::map<Place, Var> changes_;
};

// Arithmetic is unsigned and 64 bits wide. A field keeps the low bits of what it is given.
template <class T>
class Record {
 public:
  // A new token, with every field 0.
  explicit Record()
    requires std::default_initializable<T>
      : Record(T()) {}
  explicit Record(const T& payload) : Record(payload, {payload, false}) {}
  Record(const T& payload, FieldValues values) : payload_(payload), values_(std::move(values)) {}

  Var operator[](const FieldOf<T>& field) const { return at(field, 0); }
  Var at(const FieldOf<T>& field, std::size_t element) const {
    return values_.get(field.name_in(payload_), element);
  }

  [[nodiscard]] Record with(const FieldOf<T>& field, const Var& value) const {
    return with_element(field, 0, value);
  }
  [[nodiscard]] Record with_element(const FieldOf<T>& field, std::size_t element, const Var& value) const {
    Record changed = *this;
    changed.values_.set(field.name_in(payload_), element, value);
    return changed;
  }

  // A token of another payload. Fields of the same name keep their values, and the others are 0.
  template <class Other>
  [[nodiscard]] Record<Other> as(const Other& payload) const {
    FieldValues values(payload, false);
    values.copy_from(values_);
    return {payload, std::move(values)};
  }

  const T& payload() const { return payload_; }
  const FieldValues& values() const { return values_; }

 private:
  T payload_;
  FieldValues values_;
};

}  // namespace gfsim
