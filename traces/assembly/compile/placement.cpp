// Tiles lie one after another. If they then overflow their memory, those that are never alive together share
// it.
#include "traces/assembly/compile/placement.h"

#include <algorithm>
#include <set>

namespace gfsim::pto::assembly {
namespace {

// Instructions, both ends included.
struct Lifetime {
  std::uint32_t first = ~std::uint32_t{0}, last = 0;

  void cover(std::uint32_t begin, std::uint32_t end) {
    first = std::min(first, begin);
    last = std::max(last, end - 1);
  }
  bool overlaps(const Lifetime& other) const { return first <= other.last && other.first <= last; }
};

std::uint64_t bytes_to_place(const Type& type) { return type.slot_bytes() * type.count; }

bool derives_tile(Code code) {
  using enum Code;
  return code == select || code == assign || code == pick_slot || code == subview || code == subset ||
         code == reshape;
}

class Placer {
 public:
  Placer(const Program& program, Kernel& kernel) : program_(program), kernel_(kernel) {}

  void place(const OnChipMemory& memory) {
    std::uint64_t base = 0;
    for (Entry& entry : kernel_.entries) {
      for (Argument& argument : entry.arguments) {
        if (argument.handle.type == nullptr || argument.handle.type->memory != memory.type) continue;
        argument.handle.address = base;
        base += bytes_to_place(*argument.handle.type);
      }
    }
    std::vector<std::uint32_t> allocations;
    std::uint64_t end = base;
    for (std::uint32_t at = 0; at < kernel_.code.size(); ++at) {
      Instruction& instruction = kernel_.code[at];
      if (instruction.code != Code::allocate || instruction.operands[0] != no_slot ||
          instruction.type->memory != memory.type)
        continue;
      allocations.push_back(at);
      instruction.immediate = static_cast<std::int64_t>(end);
      end = std::min(end + bytes_to_place(*instruction.type), max_address);
    }
    if (end > memory.bytes(program_.target)) end = place_by_lifetime(allocations, base);
    place_buffers(memory.type, end);
  }

 private:
  // Gives the end of the highest.
  std::uint64_t place_by_lifetime(const std::vector<std::uint32_t>& allocations, std::uint64_t base) {
    struct Placed {
      std::uint64_t begin, end;
      Lifetime lifetime;
    };
    if (uses_.empty()) find_uses();
    std::vector<Placed> placed;  // by address
    std::uint64_t highest = base;
    for (const std::uint32_t allocation : allocations) {
      Instruction& instruction = kernel_.code[allocation];
      const std::uint64_t bytes = bytes_to_place(*instruction.type);
      const Lifetime lifetime = lifetime_of(allocation);
      spend(placed.size(), instruction);
      std::uint64_t address = base;
      for (const Placed& other : placed) {
        if (other.begin >= address + bytes) break;
        if (other.lifetime.overlaps(lifetime)) address = std::max(address, other.end);
      }
      const std::uint64_t end = std::min(address + bytes, max_address);
      placed.insert(std::ranges::upper_bound(placed, address, {}, &Placed::begin), {address, end, lifetime});
      instruction.immediate = static_cast<std::int64_t>(address);
      highest = std::max(highest, end);
    }
    return highest;
  }

  void find_uses() {
    for (const Function& function : kernel_.functions) {
      std::vector<std::vector<Use>>& uses = uses_[function.begin];
      uses.resize(function.slots);
      for (std::uint32_t at = function.begin; at < function.end; ++at) {
        const Instruction& user = kernel_.code[at];
        for (Slot i = 0; i < user.operands.size(); ++i) {
          const Slot derived = user.code == Code::move   ? user.result + i
                               : derives_tile(user.code) ? user.result
                                                         : no_slot;
          if (user.operands[i] != no_slot) uses[user.operands[i]].push_back({at, derived});
        }
      }
    }
  }

  Lifetime lifetime_of(std::uint32_t allocation) {
    const std::vector<std::vector<Use>>& uses = std::prev(uses_.upper_bound(allocation))->second;
    const Instruction& instruction = kernel_.code[allocation];
    Lifetime lifetime;
    std::set<Slot> seen{instruction.result};
    for (std::vector<Slot> pending{instruction.result}; !pending.empty();) {
      const Slot slot = pending.back();
      pending.pop_back();
      for (const Use& use : uses[slot]) {
        spend(max_region_depth, instruction);
        cover_use(lifetime, allocation, use.instruction);
        if (use.derived != no_slot && seen.insert(use.derived).second) pending.push_back(use.derived);
      }
    }
    if (lifetime.first > lifetime.last) lifetime.cover(allocation, allocation + 1);
    return lifetime;
  }

  // A use counts for each loop around it that the allocation is outside of, and a yield for its whole
  // operation.
  void cover_use(Lifetime& lifetime, std::uint32_t allocation, std::uint32_t use) const {
    const Instruction& user = kernel_.code[use];
    lifetime.cover(use, use + 1);
    for (std::uint32_t index = user.span; index != 0; index = kernel_.spans[index].parent) {
      const Span& span = kernel_.spans[index];
      const bool is_yielded = user.code == Code::move && index == user.span;
      if (is_yielded || (span.is_loop && allocation < span.begin)) lifetime.cover(span.begin, span.end);
    }
  }

  // Only the side that reserves a buffer uses its address, so an import with no peer in the launch stays at
  // 0.
  void place_buffers(TileType memory, std::uint64_t end) {
    std::map<const Op*, std::uint64_t> addresses;
    for (const BufferUse& use : kernel_.buffers) {
      if (use.memory != memory || kernel_.code[use.instruction].op != use.reservation) continue;
      addresses[use.reservation] = end;
      end += aligned(use.bytes, memory);
    }
    for (const BufferUse& use : kernel_.buffers) {
      if (use.memory == memory)
        kernel_.code[use.instruction].immediate = static_cast<std::int64_t>(addresses[use.reservation]);
    }
  }

  void spend(std::uint64_t steps, const Instruction& allocation) {
    steps_ += steps;
    if (steps_ > max_placement_steps)
      program_.fail(*allocation.op,
                    "there are too many tiles to place by their lifetimes; give them an addr");
  }

  struct Use {
    std::uint32_t instruction;
    Slot derived;  // the tile that it makes of this one, if any
  };

  const Program& program_;
  Kernel& kernel_;
  std::map<std::uint32_t, std::vector<std::vector<Use>>>
      uses_;  // by a function's first instruction, and slot
  std::uint64_t steps_ = 0;
};

}  // namespace

void place_tiles(const Program& program, Kernel& kernel) {
  Placer placer(program, kernel);
  for (const OnChipMemory& memory : on_chip_memories) placer.place(memory);
}

}  // namespace gfsim::pto::assembly
