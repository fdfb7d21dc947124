#include "blocks/compute/record.h"

#include <fmt/format.h>

#include "support/error.h"

namespace gfsim {

FieldValues::Place FieldValues::place_of(const std::string& field, std::size_t element) const {
  const Field& bits = layout_.at(field);
  if (element >= bits.count) {
    throw Error(fmt::format("field {}.{} has no element {}; use 0 to {}", layout_.name(), field, element,
                            bits.count - 1));
  }
  return {bits.offset + element * bits.stride, bits.width};
}

Var FieldValues::get(const std::string& field, std::size_t element) const {
  const auto change = changes_.find(place_of(field, element));
  if (change != changes_.end()) return change->second & low_bits(change->first.second);
  return keeps_input_ ? Var::field(field, element) : Var();
}

void FieldValues::set(const std::string& field, std::size_t element, const Var& value) {
  changes_[place_of(field, element)] = value;
}

void FieldValues::copy_from(const FieldValues& other, const std::string& prefix) {
  for (const NamedField& field : layout_.fields()) {
    const NamedField* same = other.layout_.find(prefix + field.name);
    for (std::size_t i = 0; same != nullptr && i < std::min(field.count, same->count); ++i) {
      set(field.name, i, other.get(same->name, i));
    }
  }
}

}  // namespace gfsim
