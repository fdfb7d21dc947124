// Gives the instructions of a block to one source of a machine, a few at a time.
#pragma once

#include <utility>

#include "backends/run/tracker.h"
#include "traces/feed/packer.h"
#include "traces/feed/transfers.h"

namespace gfsim {

class CoreFeed {
 public:
  // `source` is a position in the outline.
  CoreFeed(Machine& machine, Tracker& tracker, const pto::Packer& packer, const Outline& outline,
           std::size_t source)
      : feed_(machine.feed(outline.sources[source])),
        tracker_(tracker),
        packer_(packer),
        source_(source),
        batch_(machine.graph().blocks[outline.sources[source]].binding.at("out.rate") + spare_tokens) {}

  // These instructions come next. The code outlives their feeding.
  void queue(const pto::CoreProgram& code) {
    if (std::exchange(block_, code.block) != code.block) position_ = 0;
    rest_ = code.instructions;
    operands_ = code.operands.data();
  }

  // The same for a whole block, whose tokens are also to say what they transfer.
  void queue(const pto::CoreProgram& code, std::span<const pto::Record> records,
             const pto::TransferPacker& transfers) {
    queue(code);
    records_ = records;
    transfers_ = &transfers;
  }

  // Appends some of them. Returns whether the backlog is now full.
  [[gnu::flatten]] bool top_up() {
    const std::size_t count = std::min(rest_.size(), batch_ - feed_.backlog.size());
    const std::uint32_t* operands = operands_;
    std::uint64_t position = position_;
    for (const pto::Instruction& instruction : rest_.first(count)) {
      Word* token = feed_.append();
      const Word id = tracker_.admit(source_, token, block_,
                                     {instruction.sequence, static_cast<std::uint32_t>(position),
                                      instruction.opcode, instruction.fault});
      if (transfers_ != nullptr) transfers_->pack(instruction, *records_[position].operation, token);
      operands = packer_.pack(instruction, operands, block_, position++, id, token);
    }
    operands_ = operands;
    position_ = position;
    rest_ = rest_.subspan(count);
    return feed_.backlog.size() == batch_;
  }

  bool is_empty() const { return rest_.empty(); }
  void close() { feed_.close(); }

  // Fills in how the block's run ended, from `begin`, when so many of the source's tokens had retired.
  void conclude(CoreResult& core, std::uint64_t retired_before) const {
    core.retired = tracker_.retired(source_) - retired_before;
    tracker_.take_exceptions(source_, core);
    if (const auto oldest = tracker_.oldest(source_); oldest && core.deadlock)
      core.stuck = {oldest->sequence, oldest->opcode, core.deadlock->time};
  }

 private:
  static constexpr std::size_t spare_tokens = 48;  // few enough to stay in the cache

  Feed& feed_;
  Tracker& tracker_;
  const pto::Packer& packer_;
  std::size_t source_, batch_;
  std::span<const pto::Instruction> rest_;
  const std::uint32_t* operands_ = nullptr;
  std::span<const pto::Record> records_;
  const pto::TransferPacker* transfers_ = nullptr;
  std::uint64_t position_ = 0;
  std::uint32_t block_ = 0;
};

}  // namespace gfsim
