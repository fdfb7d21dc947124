#pragma once

#include "reports/text_buffer.h"
#include "support/spool.h"
#include "topologies/davinci/results.h"

namespace gfsim {

// Writes a row for each retired instruction, block after block, each in program order.
class TimestampsCsv final : public davinci::RetireListener {
 public:
  explicit TimestampsCsv(TextSink& out);
  void retired(std::uint32_t block, std::span<const davinci::Executed> instructions) override;
  void finish();

 private:
  TextSink& out_;
  Spool later_blocks_;
  TextBuffer text_;
};

}  // namespace gfsim
