#include "sim/model.h"

namespace gfsim {
namespace {

// Blocks that share a bit of the schedule, or whose clock skips ticks.
class SharedSlot final : public Block {
 public:
  using Block::Block;

  void work(Time now) override {
    for (const auto& [block, block_period] : members) {
      if (block_period == 1 || now % block_period == 0) block->work(now);
    }
  }

  std::vector<std::pair<Block*, Time>> members;
};

class PrebuiltCircuit final : public Circuit {
 public:
  PrebuiltCircuit(const Site* const* sites, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      Block* block = blocks_.emplace_back(sites[i]->make_prebuilt()).get();
      Block*& slot = slots_[schedule_slot(i, count)];
      if (count <= slots_.size() && sites[i]->period == 1) {
        slot = block;
        continue;
      }
      if (slot == nullptr) slot = shared_.emplace_back(std::make_unique<SharedSlot>(*sites[i])).get();
      shared_.back()->members.emplace_back(block, sites[i]->period);
    }
  }

  void run(Kernel& kernel, Time until) override {
    kernel.run(until, [&](Time now) {
      for (std::uint64_t rest = kernel.due; rest != 0;) {
        const auto slot = static_cast<std::size_t>(std::countr_zero(rest));
        slots_[slot]->work(now);
        rest = kernel.due & ~std::uint64_t{1} << slot;
      }
    });
  }

  const Block& block(std::size_t index) const override { return *blocks_[index]; }

 private:
  std::array<Block*, 64> slots_{};
  std::vector<std::unique_ptr<Block>> blocks_;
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
