// One record of a canonical document.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "traces/read/decoded_record.h"
#include "traces/read/operation_decoder.h"

namespace gfsim::pto {

class DocumentRecordDecoder {
 public:
  DocumentRecordDecoder(OperationDecoder& operations, Remarks& remarks)
      : operations_(operations), remarks_(remarks) {}

  // If canonical text is wanted, the record has it as `respelt`, until the next call.
  DecodedRecord decode(Json value);
  void want_canonical_text(bool wanted) { wants_text_ = wanted; }

 private:
  void decode_attributes(Json value, Opcode opcode, DecodedRecord& record);
  void decode_dependencies(Json list);
  void decode_operand(Json value);

  std::string_view spell_canonically(Json value);
  void append_value(Json value);
  void append_object(simdjson::dom::object object);

  OperationDecoder& operations_;
  Remarks& remarks_;
  bool wants_text_ = false;
  AwaitedIds awaited_;
  std::string canonical_;
  std::vector<std::pair<std::string_view, Json>> members_;  // a stack, of the objects being spelt
};

}  // namespace gfsim::pto
