#include "traces/trace.h"

namespace gfsim::pto {

Trace load_trace(Reader& reader) {
  Trace trace{.name = reader.name()};
  for (Batch batch; reader.next(batch);) {
    std::vector<Record>* block = nullptr;
    for (const Record& record : batch.records) {
      if (block == nullptr || block->back().block != record.block) block = &trace.blocks[record.block];
      block->push_back(record);
    }
    if (trace.storage.empty() || trace.storage.back() != batch.storage)
      trace.storage.push_back(batch.storage);
  }
  trace.notes = reader.notes();
  return trace;
}

}  // namespace gfsim::pto
