// One record of a canonical document.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "traces/read/operation_decoder.h"
#include "traces/read/record_memo.h"

namespace gfsim::pto {

class DocumentRecordDecoder {
 public:
  DocumentRecordDecoder(OperationDecoder& operations, Remarks& remarks)
      : operations_(operations), remarks_(remarks) {}

  // The record's canonical text lasts until the next call.
  DecodedRecord decode(Json value);
  void want_canonical_text(bool wanted) { wants_text_ = wanted; }
  // Whether a tile, a scalar or one of `operands` adds no dependency, and is spelt as the hash needs it.
  bool stands_alone(Json value, std::string_view text, bool of_operands);
  // The ids that the last record depends on. Its annotations point here: the caller makes distances of them.
  std::span<std::uint64_t> take_dependencies() { return std::exchange(dependencies_, {}); }

 private:
  void decode_attributes(Json value, Opcode opcode, DecodedRecord& record);
  void decode_dependencies(Json list);
  void decode_operand(Json value);
  void decode_source(Json value, Annotations& annotations);
  std::string_view spell_canonically(Json value);
  void append_value(Json value);
  void append_object(simdjson::dom::object object);

  OperationDecoder& operations_;
  Remarks& remarks_;
  bool wants_text_ = false;
  std::vector<std::uint64_t> ids_;
  std::span<std::uint64_t> dependencies_;
  std::string canonical_;
  std::vector<std::pair<std::string_view, Json>> members_;  // a stack, of the objects being spelt
};

}  // namespace gfsim::pto
