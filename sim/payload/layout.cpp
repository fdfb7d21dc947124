#include "sim/payload/layout.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/nearest.h"

namespace gfsim {

NamedField Layout::add(std::string name, std::uint64_t width, std::uint64_t count, bool is_signed) {
  const auto refuse = [&](std::string_view why) {
    throw Error(fmt::format("field {}.{}: {}", name_, name, why));
  };
  if (find(name) != nullptr) refuse("the payload already has a field of that name; rename one");
  if (width < 1 || width > 64) refuse(fmt::format("its width is {}; make it 1 to 64 bits", width));
  if (count < 1 || count > max_payload_bits) refuse(fmt::format("it cannot have {} elements", count));

  const Field last = fields_.empty() ? Field{} : fields_.back();
  const Field field = last.next(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(count));
  if (field.end() > max_payload_bits) {
    refuse(fmt::format("the payload would pass the limit of {} bits", max_payload_bits));
  }
  return fields_.emplace_back(NamedField{field, std::move(name), is_signed});
}

Layout Layout::renamed(std::string name) const {
  Layout copy = *this;
  copy.name_ = std::move(name);
  return copy;
}

const NamedField* Layout::find(std::string_view name) const {
  for (const NamedField& field : fields_) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

const NamedField& Layout::at(std::string_view name) const {
  if (const NamedField* field = find(name)) return *field;
  std::vector<std::string_view> known;
  known.reserve(fields_.size());
  for (const NamedField& field : fields_) known.push_back(field.name);
  throw Error(fmt::format("payload {} has no field '{}'{}", name_, name, suggestion(name, known)));
}

}  // namespace gfsim
