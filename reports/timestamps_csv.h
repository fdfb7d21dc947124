#pragma once

#include "reports/text_buffer.h"
#include "support/relay.h"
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
  struct Rows {
    std::vector<davinci::Executed> instructions;
    std::vector<std::pair<std::uint32_t, std::size_t>> runs;  // a block, and how many in a row are its
  };
  void write(Rows& rows);

  TextSink& out_;
  Spool later_blocks_;
  TextBuffer text_;
  // Formatting and writing cost half as much as simulating, so they have a thread of their own.
  Relay<Rows> formatter_{[this](Rows& rows) { write(rows); }};
};

}  // namespace gfsim
