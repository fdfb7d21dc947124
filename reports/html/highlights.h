// What a report says of single instructions beyond their timestamps.
#pragma once

#include "reports/diff.h"

namespace gfsim {

class Highlights {
 public:
  // The path may be null.
  Highlights(const RecordedRun& run, const CriticalPath* path);
  // `side` is InstructionChange::before or ::after.
  void mark_changes(const Diff& diff, std::optional<std::uint32_t> InstructionChange::* side);

  const CriticalPath* path() const { return path_; }
  // The places in the path's steps of those that name the instruction.
  std::span<const std::uint32_t> steps_of(std::uint32_t block, std::uint32_t position) const {
    if (path_ == nullptr || block != path_->block) return {};
    return std::span(steps_).subspan(starts_[position], starts_[position + 1] - starts_[position]);
  }
  // The place in the path's causes of a step's.
  std::size_t cause_of(std::uint32_t step) const { return causes_[step]; }
  // 0, or one more than the InstructionChange::Kind.
  unsigned change_of(std::uint32_t block, std::uint32_t position) const {
    const auto found = changes_.find(block);
    return found != changes_.end() && position < found->second.size() ? found->second[position] : 0;
  }

 private:
  const CriticalPath* path_;
  std::vector<std::uint32_t> starts_, steps_;
  std::vector<std::uint16_t> causes_;
  std::map<std::uint32_t, std::vector<std::uint8_t>> changes_;
};

}  // namespace gfsim
