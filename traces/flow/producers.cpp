#include "traces/flow/producers.h"

#include <algorithm>

#include "traces/flow/dataflow.h"

namespace gfsim::pto {

Producers::Producers(std::span<const Record> records, Semantics semantics, std::uint32_t horizon) {
  DataFlow pass(semantics, horizon);
  starts_.reserve(records.size() + 1);
  for (const Record& record : records) {
    const Flow& flow = pass.next(record);
    add(std::span(flow.read_keys).first(flow.reads), std::span(flow.write_keys).first(flow.writes),
        flow.other_producers, horizon);
  }
}

void Producers::add(Numbers read_keys, Numbers write_keys, Numbers distances, std::uint32_t horizon) {
  const auto position = static_cast<std::uint32_t>(starts_.size() - 1);
  for (const std::uint32_t key : read_keys) positions_.push_back(writer_of_key_[key]);
  for (const std::uint32_t distance : distances) {
    if (distance < horizon) positions_.push_back(position - distance);
  }
  const auto first = positions_.begin() + static_cast<std::ptrdiff_t>(starts_.back());
  std::sort(first, positions_.end());
  positions_.erase(std::unique(first, positions_.end()), positions_.end());
  starts_.push_back(positions_.size());

  for (const std::uint32_t key : write_keys) {
    if (key >= writer_of_key_.size()) writer_of_key_.resize(key + 1);
    writer_of_key_[key] = position;
  }
}

}  // namespace gfsim::pto
