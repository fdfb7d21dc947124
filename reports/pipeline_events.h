// Every move of every instruction through a core, and what each move had to wait for. The moves that have
// no timestamp follow from those that have, by the rules of the pipeline.
#pragma once

#include <array>
#include <vector>

#include "reports/critical_path.h"

namespace gfsim {

class PipelineEvents {
 public:
  enum class Move : std::uint8_t {
    alloc,  // the seven stages, under their own numbers
    rename,
    dispatch,
    issue,
    start,
    complete,
    retire,
    fetch,
    send,   // from the ROB to rename
    admit,  // from a lane's first FIFO to its second
    enter,  // from there into the window
    broadcast,
    finish,  // the price has run
    reset    // cycle 0, which belongs to no instruction
  };

  struct Event {
    Move move = Move::reset;
    std::uint32_t position = 0;
  };

  // The condition of an event that was met last.
  struct Gate {
    Event after;
    Cause::Kind kind = Cause::Kind::pipeline;
    Time opens = 0;        // the cycle of the event, but for dispatch to lanes that take turns
    Time others_open = 0;  // when all its other conditions were met
  };

  // All of the core's instructions have retired.
  PipelineEvents(const RecordedCore& core, const davinci::Config& config);

  Time time_of(Event event) const;
  Gate gate_of(Event event) const;
  // The earliest that an instruction could have started, given only the work that had begun before `cycle`.
  Time earliest_start(std::uint32_t position, Time cycle) const;

 private:
  class Conditions;
  // Instructions in the order in which they passed some point, lane by lane if each lane has its own.
  struct Order {
    Order() = default;
    explicit Order(std::vector<std::uint32_t> in_order);
    std::vector<std::uint32_t> positions, ranks;  // inverse to each other
  };

  std::vector<std::uint32_t> positions_by_lane() const;
  template <class Key>
  Order order_by(std::vector<std::uint32_t> nearly_sorted, Key key) const;
  std::uint16_t lane_of(std::uint32_t position) const { return lane_by_position_[position]; }
  std::optional<std::uint32_t> ahead_in_lane(const Order& order, std::uint32_t rank,
                                             std::uint64_t places) const;
  template <Move Derived>
  [[gnu::flatten]] void derive(std::uint32_t position);
  Gate find_gate(Event event) const;

  void fetch_conditions(Conditions& conditions, std::uint32_t position) const;
  void front_end_conditions(Conditions& conditions, Event event) const;
  void lane_conditions(Conditions& conditions, Event event) const;
  void completion_conditions(Conditions& conditions, Event event) const;

  const RecordedCore& core_;
  const davinci::Config& config_;
  std::uint64_t lanes_;
  std::vector<std::uint16_t> lane_by_position_;  // numbered through all kinds
  Order dispatched_, issued_, completed_;
  std::array<std::vector<Time>, 5> derived_;  // fetch to broadcast
};

}  // namespace gfsim
