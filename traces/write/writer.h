// Writing records in either format. Names come out in their usual spelling, and of the annotations only the
// source.
#pragma once

#include <memory>

#include "support/output.h"
#include "traces/reader.h"

namespace gfsim::pto {

class Writer {
 public:
  virtual ~Writer() = default;
  virtual void write(const Record& record) = 0;
  virtual void finish() {}
  // How many records got another sequence_id, because a document's ids must rise.
  virtual std::uint64_t renumbered() const { return 0; }
};

std::unique_ptr<Writer> make_writer(Format format, TextSink& out);

}  // namespace gfsim::pto
