#include "traces/read/document_record.h"

#include <fmt/format.h>

#include <algorithm>

#include "traces/write/canonical_text.h"

namespace gfsim::pto {
namespace {

std::size_t choice_among(Json value, std::string_view what, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, as_text(value));
  if (found == names.end()) refuse_name(what, as_text(value), {names.begin(), names.end()});
  return static_cast<std::size_t>(found - names.begin());
}

void check_plain_value(Json value) {
  if (value.is_object() || value.is_array()) refuse_value(value, "a string or a number");
}

void check_operand_roles(Json list) {
  static constexpr std::string_view roles[] = {"input_tile", "scalar_input", "output_tile"};
  for_each_item(as_list(list), [](Json role, std::size_t) { choice_among(role, "role", roles); });
}

}  // namespace

DecodedRecord DocumentRecordDecoder::decode(Json value) {
  enum : std::size_t { attributes, dependencies, issue_time, opcode, operands, sequence_id, source };
  static constexpr std::string_view keys[] = {"attributes", "dependencies", "issue_time", "opcode",
                                              "operands",   "sequence_id",  "source"};
  const Fields fields(value, keys, nullptr);
  DecodedRecord record{.sequence = fields.get(sequence_id, as_id)};
  const Opcode code = fields.get(opcode, as_opcode);
  fields.get(attributes, [&](Json object) { decode_attributes(object, code, record); });
  fields.get(dependencies, [&](Json list) { decode_dependencies(list); });
  fields.get(operands, [&](Json list) {
    for_each_item(as_list(list), [&](Json operand, std::size_t) { decode_operand(operand); });
  });
  Annotations annotations;
  if (fields.has(issue_time)) annotations.issue_time = fields.get(issue_time, whole_up_to(max_issue_time));
  if (fields.has(source))
    fields.get(source, [&](Json object) { operations_.decode_source(object, annotations); });
  annotate(record, annotations, awaited_, operations_.arena());
  if (wants_text_) {
    record.respelt = spell_canonically(value);
  } else if (!remarks_.all().empty()) {
    spell_canonically(value);  // a repeated key may hide in a free-form attribute, each of which has a remark
  }
  return record;
}

void DocumentRecordDecoder::decode_attributes(Json value, Opcode opcode, DecodedRecord& record) {
  constexpr std::size_t roles_key = first_own_key;
  const Fields attributes(value, attribute_keys, &remarks_);
  if (!attributes.has(0)) {
    throw FieldError(
        "'davincioo' is missing, and only it holds the shapes and dtypes that a record is priced by");
  }
  const bool fault = attributes.has(1) && attributes.get(1, as_flag);
  attributes.get(0, [&](Json object) {
    const Fields fields(object, davincioo_keys, &remarks_);
    operations_.decode(opcode, fields, record).fault |= fault;
    if (fields.has(roles_key)) fields.get(roles_key, check_operand_roles);
  });
}

void DocumentRecordDecoder::decode_dependencies(Json list) {
  awaited_.clear();
  for_each_item(as_list(list), [&](Json id, std::size_t) { awaited_.listed.push_back(as_id(id)); });
  if (const auto twice = awaited_.listed_twice()) throw FieldError(fmt::format("{} is listed twice", *twice));
}

void DocumentRecordDecoder::decode_operand(Json value) {
  enum : std::size_t { tile, buffer, symbol, immediate, address, record_result };
  static constexpr std::string_view kinds[] = {"tile",      "buffer",  "symbol",
                                               "immediate", "address", "record_result"};
  static const std::vector<std::string_view> keys[] = {{"id", "kind"},
                                                       {"id", "kind"},
                                                       {"id", "kind"},
                                                       {"type", "value", "kind"},
                                                       {"space", "value", "kind"},
                                                       {"sequence_id", "result_index", "kind"}};
  Json kind_name;
  if (value["kind"].get(kind_name) != simdjson::SUCCESS) refuse_value(value, "an object with a 'kind'");
  const std::size_t kind = choice_among(kind_name, "kind", kinds);
  const Fields fields(value, keys[kind], nullptr);
  if (kind == record_result) {
    awaited_.results.push_back(fields.get(0, as_id));
    fields.get(1, as_id);
    return;
  }
  fields.get(0, as_text);
  if (kind == immediate || kind == address) fields.get(1, check_plain_value);
}

// This also finds a key that is repeated at any depth.
std::string_view DocumentRecordDecoder::spell_canonically(Json value) {
  canonical_.clear();
  members_.clear();
  append_value(value);
  return canonical_;
}

void DocumentRecordDecoder::append_value(Json value) {
  using Type = simdjson::dom::element_type;
  switch (value.type()) {
    case Type::OBJECT:
      return append_object(value.get_object().value_unsafe());
    case Type::ARRAY: {
      canonical_ += '[';
      for (const Json item : as_list(value)) {
        if (canonical_.back() != '[') canonical_ += ',';
        append_value(item);
      }
      canonical_ += ']';
      return;
    }
    case Type::STRING:
      return append_canonical(canonical_, as_text(value));
    case Type::INT64:
      return append_canonical(canonical_, value.get_int64().value_unsafe());
    case Type::UINT64:
    case Type::DOUBLE:
      return append_canonical(canonical_, value.get_double().value_unsafe());
    default:
      canonical_ += simdjson::minify(value);
  }
}

void DocumentRecordDecoder::append_object(simdjson::dom::object object) {
  const std::size_t first = members_.size();
  for (const auto [key, member] : object) members_.emplace_back(key, member);
  const std::size_t last = members_.size();
  std::sort(members_.begin() + static_cast<std::ptrdiff_t>(first), members_.end(),
            [](const auto& a, const auto& b) { return canonically_before(a.first, b.first); });
  canonical_ += '{';
  for (std::size_t index = first; index < last; ++index) {
    const auto [key, member] = members_[index];
    if (index > first && key == members_[index - 1].first) refuse_repeated_key(key);
    if (index > first) canonical_ += ',';
    append_canonical(canonical_, key);
    canonical_ += ':';
    append_value(member);
  }
  canonical_ += '}';
  members_.resize(first);
}

}  // namespace gfsim::pto
