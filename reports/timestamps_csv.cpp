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
  constexpr std::size_t rows_at_a_time = 2048;
  Rows& rows = formatter_.next();
  rows.instructions.insert(rows.instructions.end(), instructions.begin(), instructions.end());
  if (rows.runs.empty() || rows.runs.back().first != block) rows.runs.emplace_back(block, 0);
  rows.runs.back().second += instructions.size();
  if (rows.instructions.size() >= rows_at_a_time) formatter_.send();
}

void TimestampsCsv::write(Rows& rows) {
  const davinci::Executed* next = rows.instructions.data();
  for (const auto& [block, count] : rows.runs) {
    for (std::size_t i = 0; i < count; ++i) put_timestamps_row(text_, block, *next++);
    block == 0 ? out_.write(text_.text()) : later_blocks_.append(block, text_.text());
    text_.clear();
  }
  rows.instructions.clear();
  rows.runs.clear();
}

void TimestampsCsv::finish() {
  formatter_.send();
  formatter_.finish();
  later_blocks_.drain(out_);
}

}  // namespace gfsim
