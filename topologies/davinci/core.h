// One core of a run: feeds its machine, and turns transfers into timestamps.
#pragma once

#include "blocks/reorder/reorder.h"
#include "topologies/davinci/legacy.h"
#include "topologies/davinci/run.h"
#include "traces/feed/packer.h"

namespace gfsim::davinci {

// What the cores of a run share.
struct CoreDesign {
  CoreDesign(const Config& config, const RunOptions& options);

  const RunOptions& options;
  Backend backend;
  Landmarks landmarks;
  PtoInst token;
  pto::Packer packer;
  RetiredRun run;
  std::vector<Lane> lanes;
  std::size_t batch;      // tokens fed between runs of a machine: few enough to stay in the cache
  std::size_t in_flight;  // a power of two above the most that are fed and not yet reported
};

class Core {
 public:
  Core(const CoreDesign& design, std::uint32_t block);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;

  void feed(const CoreProgram& code);
  CoreResult finish();

 private:
  Executed& slot(std::uint64_t position) { return in_flight_[position & (design_.in_flight - 1)]; }
  void stamp_on(std::size_t queue, Transfer transfer, Stage stage, std::uint16_t lane = 0);
  void retire(Time now, const Word* run);
  const std::uint32_t* append(std::span<const Instruction> instructions, const std::uint32_t* operands);
  void advance();

  const CoreDesign& design_;
  CoreResult result_;
  std::vector<Executed> in_flight_;
  std::uint64_t reported_ = 0;
  std::unique_ptr<Machine> machine_;
  Feed& feed_;
  std::optional<OccupancyMeters> meters_;
};

}  // namespace gfsim::davinci
