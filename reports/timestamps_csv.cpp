#include "reports/timestamps_csv.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cstring>
#include <utility>

namespace gfsim {
namespace {

constexpr std::size_t max_timestamps_row_bytes = 256;
constexpr std::size_t max_stamp_bytes = 16;  // a time below the limit, and its comma
static_assert(time_limit < 1'000'000'000'000'000);

char* put_timestamps_row(char* at, std::uint32_t block, const davinci::Executed& instruction) {
  char* const limit = at + max_timestamps_row_bytes;
  const auto number = [&](std::uint64_t value) {
    at = std::to_chars(at, limit, value).ptr;
    *at++ = ',';
  };
  const auto word = [&](std::string_view text) {
    at = std::copy(text.begin(), text.end(), at);
    *at++ = ',';
  };
  number(block);
  number(instruction.sequence);
  word(pto::name_of(instruction.opcode));
  word(pto::name_of(pto::engine_of(instruction.opcode)));
  number(instruction.lane);
  // Most instructions pass several stages in one cycle, and copying digits is faster than making them.
  const char* digits = at;
  Time last = never;
  for (const Time stamp : instruction.stamps) {
    const char* last_digits = std::exchange(digits, at);
    if (std::exchange(last, stamp) != stamp) {
      number(stamp);
    } else {
      std::memmove(at, last_digits, max_stamp_bytes);
      at += digits - last_digits;
    }
  }
  at[-1] = '\n';
  return at;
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
  text_.resize(std::max(text_.size(), rows.instructions.size() * max_timestamps_row_bytes));
  const davinci::Executed* next = rows.instructions.data();
  for (const auto& [block, count] : rows.runs) {
    char* end = text_.data();
    for (std::size_t i = 0; i < count; ++i) end = put_timestamps_row(end, block, *next++);
    const std::string_view text(text_.data(), end);
    block == 0 ? out_.write(text) : later_blocks_.append(block, text);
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
