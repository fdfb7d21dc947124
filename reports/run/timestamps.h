// A CSV row for each token: block after block, each in the order in which its source offered them.
#pragma once

#include "analysis/record.h"
#include "support/io/spool.h"
#include "support/io/text_buffer.h"

namespace gfsim {

// Writes the rows of a trace while it runs.
class TimestampsWriter final : public RetireListener {
 public:
  TimestampsWriter(const Graph& graph, TextSink& out);
  void retired(std::uint32_t block, std::span<const Executed> tokens) override;
  void finish();

 private:
  Outline outline_;
  TextSink& out_;
  Spool later_blocks_;
  TextBuffer text_;
};

// The columns that a recorded run of a trace can add.
inline constexpr auto further_timestamp_columns =
    std::to_array<std::string_view>({"bytes", "shapes", "source", "waited_for", "path_cycles"});

// A run on tokens has their `latency`, `path_cycles` and fields, whatever is asked for.
void write_timestamps(const analysis::RecordedRun& run, std::span<const std::string> further_columns,
                      TextSink& out);

}  // namespace gfsim
