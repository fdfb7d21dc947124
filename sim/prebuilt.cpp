#include "sim/provider_machine.h"

namespace gfsim {
namespace {

// Blocks that share a bit of the schedule, or whose clock skips ticks.
class SharedSlot final : public Runner {
 public:
  Wakes take_turn(Time now) override {
    Wakes wakes;
    for (const auto& [block, period] : members) {
      if (period == 1 || now % period == 0) wakes |= block->take_turn(now);
    }
    return wakes;
  }

  std::vector<std::pair<Runner*, Time>> members;
};

class PrebuiltCircuit final : public Circuit {
 public:
  PrebuiltCircuit(const Site* const* sites, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      Runner* block = blocks_.emplace_back(sites[i]->make_prebuilt()).get();
      Runner*& slot = slots_[sites[i]->slot];
      if (count <= slots_.size() && sites[i]->period == 1) {
        slot = block;
        continue;
      }
      if (slot == nullptr) slot = shared_.emplace_back(std::make_unique<SharedSlot>()).get();
      shared_.back()->members.emplace_back(block, sites[i]->period);
    }
  }

  void run(Kernel& kernel, Time until) override {
    kernel.run(until, [&](Time now, std::uint64_t due) {
      std::uint64_t next = 0;
      while (due != 0) {
        const std::uint64_t later = due ^ -due;
        const Wakes woken = slots_[lowest_bit(due)]->take_turn(now);
        due = (due | woken.due) & later;
        next |= woken.next;
      }
      return next;
    });
  }

  const Block& block(std::size_t index) const override { return blocks_[index]->block(); }

 private:
  std::array<Runner*, 64> slots_{};
  std::vector<std::unique_ptr<PrebuiltBlock>> blocks_;
  std::vector<std::unique_ptr<SharedSlot>> shared_;
};

Backend prebuilt_backend(const FrozenGraph& graph, Stepping stepping) {
  const MakeCircuit make = [](const Site* const* sites, std::size_t count) -> Circuit* {
    return new PrebuiltCircuit(sites, count);
  };
  return {graph, {.name = "prebuilt"}, [=] { return make_model(graph, make, stepping); }};
}

}  // namespace

Backend prebuilt(const FrozenGraph& graph) { return prebuilt_backend(graph, Stepping::on_events); }
Backend every_epoch(const FrozenGraph& graph) { return prebuilt_backend(graph, Stepping::every_epoch); }

}  // namespace gfsim
