// What a report says of single tokens beyond their timestamps. Cores go by their place in the run's.
#pragma once

#include "analysis/record.h"

namespace gfsim {

class Highlights {
 public:
  // How a token compares with the other run of a diff.
  struct Change {
    std::uint32_t counterpart = analysis::no_position;  // in the same block of that run
    std::uint32_t group = 0;
    std::uint8_t kind = 0;  // 0 for none, or one more than the InstructionChange::Kind
  };

  explicit Highlights(const analysis::RecordedRun& run);

  const analysis::RecordedRun& run() const { return run_; }
  // Places in the path's steps, and in the core's services.
  std::span<const std::uint32_t> steps_of(std::uint32_t core, std::uint32_t position) const {
    return steps_[core].of(position);
  }
  std::span<const std::uint32_t> services_of(std::uint32_t core, std::uint32_t position) const {
    return services_[core].of(position);
  }
  Change change_of(std::uint32_t core, std::uint32_t position) const {
    return changes.empty() ? Change() : changes[core][position];
  }

  std::vector<std::vector<Change>> changes;  // by core and position; empty outside a diff

 private:
  // Items sorted by their token: count each, then `arrange`, and then place them in falling order.
  class ByToken {
   public:
    void count(std::uint32_t position);
    void arrange();
    void place(std::uint32_t position, std::size_t item) {
      items_[--starts_[position]] = static_cast<std::uint32_t>(item);
    }
    std::span<const std::uint32_t> of(std::uint32_t position) const {
      if (std::size_t{position} + 1 >= starts_.size()) return {};
      return std::span(items_).subspan(starts_[position], starts_[position + 1] - starts_[position]);
    }

   private:
    std::vector<std::uint32_t> starts_{0}, items_;
  };

  const analysis::RecordedRun& run_;
  std::vector<ByToken> steps_, services_;
};

}  // namespace gfsim
