#include "traces/trace.h"

#include <algorithm>

namespace gfsim::pto {

std::size_t expected_records(std::uint64_t read, double fraction) {
  constexpr double margin = 1.1, most = 4e6;
  return fraction > 0
             ? static_cast<std::size_t>(std::min(most, margin * static_cast<double>(read) / fraction))
             : 0;
}

Trace load_trace(Reader& reader) {
  Trace trace{.name = reader.name()};
  for (Batch batch; reader.next(batch);) {
    std::vector<Record>* block = nullptr;
    for (const Record& record : batch.records) {
      if (block == nullptr || block->back().block != record.block) block = &trace.blocks[record.block];
      block->push_back(record);
    }
    if (trace.storage.empty() && block != nullptr && trace.blocks.size() == 1)
      block->reserve(expected_records(block->size(), reader.fraction_read()));
    if (trace.storage.empty() || trace.storage.back() != batch.storage)
      trace.storage.push_back(batch.storage);
  }
  trace.notes = reader.notes();
  return trace;
}

}  // namespace gfsim::pto
