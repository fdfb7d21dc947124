#include "traces/flow/producers.h"

#include <algorithm>

#include "traces/flow/dataflow.h"

namespace gfsim::pto {

Producers::Producers(std::span<const Record> records, Semantics semantics, std::uint32_t horizon) {
  DataFlow pass(semantics, horizon);
  std::vector<std::uint32_t> writer_of_key;
  starts_.reserve(records.size() + 1);
  for (std::uint32_t position = 0; position < records.size(); ++position) {
    const Flow& flow = pass.next(records[position]);
    for (const std::uint32_t key : std::span(flow.read_keys).first(flow.reads))
      positions_.push_back(writer_of_key[key]);
    for (const std::uint32_t distance : flow.other_producers) positions_.push_back(position - distance);
    const auto first = positions_.begin() + static_cast<std::ptrdiff_t>(starts_.back());
    std::sort(first, positions_.end());
    positions_.erase(std::unique(first, positions_.end()), positions_.end());
    starts_.push_back(positions_.size());

    for (const std::uint32_t key : std::span(flow.write_keys).first(flow.writes)) {
      if (key >= writer_of_key.size()) writer_of_key.resize(key + 1);
      writer_of_key[key] = position;
    }
  }
}

}  // namespace gfsim::pto
