#include "traces/trace.h"

#include <algorithm>

namespace gfsim::pto {

std::size_t expected_records(std::uint64_t read, double fraction) {
  constexpr double margin = 1.1, most = 4e6;
  return fraction > 0
             ? static_cast<std::size_t>(std::min(most, margin * static_cast<double>(read) / fraction))
             : 0;
}

void Trace::add(const Batch& batch, double fraction_read) {
  std::vector<Record>* block = nullptr;
  for (const Record& record : batch.records) {
    if (block == nullptr || block->back().block != record.block) block = &blocks[record.block];
    block->push_back(record);
  }
  if (storage.empty() && block != nullptr && blocks.size() == 1)
    block->reserve(expected_records(block->size(), fraction_read));
  if (storage.empty() || storage.back() != batch.storage) storage.push_back(batch.storage);
}

void Trace::finish(const Reader& reader) {
  name = reader.name();
  notes = reader.notes();
  program_text = reader.program_text();
  target = reader.target();
}

Trace load_trace(Reader& reader) {
  Trace trace;
  for (Batch batch; reader.next(batch);) trace.add(batch, reader.fraction_read());
  trace.finish(reader);
  return trace;
}

}  // namespace gfsim::pto
