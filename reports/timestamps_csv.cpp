#include "reports/timestamps_csv.h"

#include <fmt/compile.h>
#include <fmt/ranges.h>

namespace gfsim {

TimestampsCsv::TimestampsCsv(TextSink& out) : out_(out) {
  out.write(fmt::format("block,sequence,opcode,engine,lane,{}\n", fmt::join(davinci::stage_names, ",")));
}

void TimestampsCsv::retired(std::uint32_t block, std::span<const davinci::Executed> instructions) {
  constexpr std::size_t max_row_bytes = 256;
  rows_.resize(std::max(rows_.size(), instructions.size() * max_row_bytes));
  char* end = rows_.data();
  for (const davinci::Executed& instruction : instructions) {
    end = fmt::format_to(end, FMT_COMPILE("{},{},{},{},{}"), block, instruction.sequence,
                         pto::name_of(instruction.opcode), pto::name_of(pto::engine_of(instruction.opcode)),
                         instruction.lane);
    for (const Time stamp : instruction.stamps) end = fmt::format_to(end, FMT_COMPILE(",{}"), stamp);
    *end++ = '\n';
  }
  const std::string_view text(rows_.data(), end);
  block == 0 ? out_.write(text) : later_blocks_.append(block, text);
}

void TimestampsCsv::finish() { later_blocks_.drain(out_); }

}  // namespace gfsim
