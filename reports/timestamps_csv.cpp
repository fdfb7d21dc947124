#include "reports/timestamps_csv.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gfsim {
namespace {

void put_timestamps_row(TextBuffer& text, std::uint32_t block, const davinci::Executed& instruction) {
  const auto& [alloc, rename, dispatch, issue, start, complete, retire] = instruction.stamps;
  text.put(block, ",", instruction.sequence, ",", pto::name_of(instruction.opcode), ",",
           pto::name_of(pto::engine_of(instruction.opcode)), ",", instruction.lane, ",", alloc, ",", rename,
           ",", dispatch, ",", issue, ",", start, ",", complete, ",", retire, "\n");
}

}  // namespace

TimestampsCsv::TimestampsCsv(TextSink& out) : out_(out) {
  out.write(fmt::format("block,sequence,opcode,engine,lane,{}\n", fmt::join(davinci::stage_names, ",")));
}

void TimestampsCsv::retired(std::uint32_t block, std::span<const davinci::Executed> instructions) {
  for (const davinci::Executed& instruction : instructions) put_timestamps_row(text_, block, instruction);
  block == 0 ? out_.write(text_.text()) : later_blocks_.append(block, text_.text());
  text_.clear();
}

void TimestampsCsv::finish() { later_blocks_.drain(out_); }

}  // namespace gfsim
