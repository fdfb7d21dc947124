// Payloads: named, bounded fields, at the same bits in C++ and in Verilog.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/payload/field.h"

namespace gfsim {

inline constexpr std::uint32_t max_payload_bits = 1U << 16;

struct NamedField : Field {
  std::string name;
  bool is_signed = false;  // for front ends and token files: blocks see only the bits
  bool operator==(const NamedField&) const = default;
};

// In a token, the bits of its `words()` that belong to no field are 0.
class Layout {
 public:
  // Lets a payload outside this namespace name its base without gfsim::.
  using Payload = Layout;

  explicit Layout(std::string name) : name_(std::move(name)) {}

  // Places a field after the last one.
  NamedField add(std::string name, std::uint64_t width, std::uint64_t count = 1, bool is_signed = false);
  // The same fields under another name, to add to.
  Layout renamed(std::string name) const;

  const std::string& name() const { return name_; }
  const std::vector<NamedField>& fields() const { return fields_; }
  const NamedField* find(std::string_view name) const;
  const NamedField& at(std::string_view name) const;  // an unknown name is an Error
  std::uint32_t bits() const { return fields_.empty() ? 1 : fields_.back().end(); }
  std::uint32_t words() const { return (bits() + 63) / 64; }
  bool operator==(const Layout&) const = default;

 private:
  std::string name_;
  std::vector<NamedField> fields_;
};

// The base of a payload's declaration:
//   struct Request : Payload {
//     Request() : Payload("Request") {}
//     NamedField address = add("address", 16);
//   };
using Payload = Layout;

}  // namespace gfsim
