#include "topologies/davinci/core.h"

namespace gfsim::davinci {

CoreDesign::CoreDesign(const Config& config, const RunOptions& options)
    : options(options),
      backend(options.backend(elaborate(config))),
      landmarks(*backend.graph, config),
      token(generic(config)),
      packer(*backend.graph, landmarks.source, "trace"),
      run(config[Key::rob_entries]),
      lanes(lanes_of(config)),
      batch(config[Key::fetch_width] + 48),
      in_flight(std::bit_ceil(batch + config[Key::fetch_width] + config[Key::rob_entries])) {}

Core::Core(const CoreDesign& design, std::uint32_t block)
    : design_(design),
      result_{.block = block},
      in_flight_(design.in_flight),
      machine_(design.backend.instantiate()),
      feed_(machine_->feed(design.landmarks.source)) {
  const Landmarks& at = design.landmarks;
  machine_->watch(at.retired, Transfer::push, [this](Time now, const Word* run) { retire(now, run); });
  if (!design.options.listeners.empty()) {
    stamp_on(at.fetched, Transfer::pop, Stage::alloc);
    stamp_on(at.renamed, Transfer::push, Stage::rename);
    stamp_on(at.completed, Transfer::push, Stage::complete);
    for (std::size_t lane = 0; lane < design.lanes.size(); ++lane) {
      stamp_on(at.dispatched[lane], Transfer::push, Stage::dispatch, design.lanes[lane].number);
      stamp_on(at.issued[lane], Transfer::push, Stage::issue);
      stamp_on(at.issued[lane], Transfer::pop, Stage::start);
    }
  }
  if (design.options.meter_everything) meters_.emplace(*machine_);
  if (design.options.on_core) design.options.on_core(block, *machine_);
}

void Core::stamp_on(std::size_t queue, Transfer transfer, Stage stage, std::uint16_t lane) {
  const Field index = design_.token.id;
  machine_->watch(queue, transfer,
                  [ring = in_flight_.data(), mask = design_.in_flight - 1, word = index.offset / 64,
                   shift = index.offset % 64, stage, lane](Time now, const Word* token) {
                    Executed& instruction = ring[token[word] >> shift & mask];
                    instruction[stage] = now;
                    instruction.lane |= lane;
                  });
}

void Core::retire(Time now, const Word* run) {
  const std::uint64_t count = std::min(design_.run.count.get(run), result_.records - result_.retired);
  if (!design_.options.listeners.empty()) {
    for (std::uint64_t i = 0; i < count; ++i) slot(result_.retired + i)[Stage::retire] = now;
  }
  const Field& faults = design_.run.faults;
  for (std::uint64_t base = 0; base < count; base += 64) {
    for_each_bit(run[(faults.offset + base) / 64] >> faults.offset % 64, [&](std::size_t bit) {
      const Executed& faulted = slot(result_.retired + base + bit);
      result_.exceptions.push_back({faulted.sequence, faulted.opcode, now});
    });
  }
  result_.retired += count;
  result_.cycles = now + 1;
}

void Core::feed(const CoreProgram& code) {
  const std::uint32_t* operands = code.operands.data();
  const std::uint64_t records_after = result_.records + code.instructions.size();
  for (std::span rest(code.instructions); !rest.empty() && !result_.deadlock;) {
    const std::size_t count = std::min(rest.size(), design_.batch - feed_.backlog.size());
    operands = append(rest.first(count), operands);
    rest = rest.subspan(count);
    if (feed_.backlog.size() == design_.batch) advance();
  }
  result_.records = records_after;
}

[[gnu::flatten]] const std::uint32_t* Core::append(std::span<const Instruction> instructions,
                                                   const std::uint32_t* operands) {
  std::uint64_t position = result_.records;
  const bool listened_to = !design_.options.listeners.empty();
  for (const Instruction& instruction : instructions) {
    if (listened_to || instruction.fault) {
      Executed& executed = slot(position);
      executed.sequence = instruction.sequence;
      executed.opcode = instruction.opcode;
      executed.lane = 0;
    }
    operands = design_.packer.pack(instruction, operands, 0, position, position, feed_.append());
    ++position;
  }
  result_.records = position;
  return operands;
}

void Core::advance() {
  if (machine_->run() == Status::deadlocked) result_.deadlock = diagnose(*machine_);
  while (reported_ < result_.retired) {
    const std::uint64_t until_wrap = design_.in_flight - reported_ % design_.in_flight;
    const std::span<const Executed> retired(&slot(reported_),
                                            std::min(result_.retired - reported_, until_wrap));
    for (RetireListener* listener : design_.options.listeners) listener->retired(result_.block, retired);
    reported_ += retired.size();
  }
}

CoreResult Core::finish() {
  feed_.close();
  if (!result_.deadlock) advance();
  if (result_.deadlock) result_.cycles = result_.deadlock->time;
  result_.occupancy = meters_ ? meters_->read(result_.cycles) : gauge_means(*machine_, result_.cycles);
  for (std::size_t i = 0; i < result_.occupancy.size(); ++i)
    result_.occupancy[i].name = design_.landmarks.labels[i];
  return std::move(result_);
}

}  // namespace gfsim::davinci
