#include "backends/rtl/machine.h"

#include <fmt/format.h>

#include <utility>

#include "backends/rtl/verilog/payloads.h"
#include "sim/kernel/block.h"
#include "support/text.h"

namespace gfsim::rtl {

RtlMachine::RtlMachine(FrozenGraph graph, std::unique_ptr<Driver> driver, const Pinout& pinout, Time patience)
    : Machine(std::move(graph)),
      device_(std::move(driver), pinout, *graph_),
      busy_(device_.probe(Pinout::busy)),
      ends_(2 * graph_->queues.size()),
      slowest_period_(pinout.clocks.rbegin()->first),
      patience_(patience) {
  for (std::size_t queue = 0; queue < graph_->queues.size(); ++queue) {
    const QueueNode& node = graph_->queues[queue];
    for (const Transfer transfer : {Transfer::push, Transfer::pop}) {
      const auto& [valid, ready, data] = pinout.queues[queue][static_cast<std::size_t>(transfer)];
      end_of(queue, transfer) = {
          lanes_of(queue, device_.probe(valid), device_.probe(ready), device_.probe(data)),
          transfer == Transfer::push ? node.producer : node.consumer};
    }
    token_.resize(std::max<std::size_t>(token_.size(), graph_->layout_of(queue).words()));
  }
  for (std::size_t block = 0; block < pinout.blocks.size(); ++block)
    attach_block(block, pinout.blocks[block]);
  for (const GaugePorts& ports : pinout.gauges)
    gauge_wires_.push_back({device_.probe(ports.entered), device_.probe(ports.left), ports});
}

RtlMachine::Lanes RtlMachine::lanes_of(std::size_t queue, Signal valid, Signal ready, Signal data) const {
  const QueueNode& node = graph_->queues[queue];
  return {valid, ready, data, node.shape.rate, wire_bits(graph_->layout_of(queue).bits()), node.period};
}

void RtlMachine::attach_block(std::size_t block, const BlockPorts& ports) {
  const BlockView view(*graph_, graph_->blocks[block]);
  const auto& [valid, ready, data] = ports.boundary;
  if (view.node.spec->role == Role::source) {
    inlets_.push_back(
        {lanes_of(view.queues("out")[0], device_.input(valid), device_.probe(ready), device_.input(data)),
         &feed(block)});
  } else if (view.node.spec->role == Role::sink) {
    outlets_.push_back(
        {lanes_of(view.queues("in")[0], device_.probe(valid), device_.input(ready), {}), &drain(block)});
  }
  if (!ports.error.empty()) errors_.emplace_back(block, device_.probe(ports.error));
  if (!ports.contents_word.empty()) {
    contents_[block] = {device_.probe(ports.contents_count), device_.input(ports.contents_index),
                        device_.probe(ports.contents_word)};
  }
}

RtlMachine::QueueEnd& RtlMachine::end_of(std::size_t queue, Transfer transfer) {
  const Transfer first = graph_->queues[queue].shape.refill ? Transfer::pop : Transfer::push;
  return ends_[2 * queue + (transfer == first ? 0 : 1)];
}

void RtlMachine::tap(std::size_t queue, Transfer transfer, Tap& tap) {
  end_of(queue, transfer).taps.push_back(&tap);
}

std::size_t RtlMachine::tokens_in(std::size_t queue) const {
  const std::uint64_t first = ends_[2 * queue].transfers, second = ends_[2 * queue + 1].transfers;
  return std::max(first, second) - std::min(first, second);
}

std::vector<Word> RtlMachine::contents(std::size_t block) const {
  const auto found = contents_.find(block);
  if (found == contents_.end()) return {};
  ContentsWires wires = found->second;
  device_.settle();
  std::vector<Word> words;
  for (Word index = 0, count = wires.count.get(0, 32); index < count; ++index) {
    wires.index.write(0, 32, &index);
    device_.settle();
    words.push_back(wires.word.get(0, 64));
  }
  return words;
}

bool RtlMachine::boundary_changed() const {
  return std::ranges::any_of(inlets_, [](const Inlet& inlet) { return inlet.feed->changed; }) ||
         std::ranges::any_of(outlets_, [](const Outlet& outlet) { return outlet.drain->changed; });
}

Time RtlMachine::next_event() { return is_resting() ? never : time_; }

Status RtlMachine::run(Time until) {
  while (!starved() && time_ < until && (until != never || !is_resting())) tick();
  if (starved()) return Status::needs_input;
  return is_resting() ? resting_status() : Status::paused;
}

void RtlMachine::tick() {
  if (boundary_changed()) {
    quiet_ticks_ = 0;
    boundary_moved_ = true;
  }
  if (std::exchange(boundary_moved_, false)) drive_boundary();
  device_.show(time_);

  for (const auto& [block, error] : errors_) {
    if (!error.bit(0) || !has_edge(graph_->blocks[block].period)) continue;
    read_transfers(block);
    throw BadToken(graph_->blocks[block].path, time_, "the RTL refuses a token");
  }
  const bool moved = read_transfers(graph_->blocks.size()), counted = read_gauges();
  read_boundary();
  quiet_ticks_ = moved || counted || busy_.bit(0) ? 0 : quiet_ticks_ + 1;
  ++time_;
  check_progress(moved);
}

void RtlMachine::drive_boundary() {
  for (Inlet& inlet : inlets_) {
    const TokenList& backlog = inlet.feed->backlog;
    const std::size_t offered = std::min(inlet.rate, backlog.size());
    const Token* token = nullptr;
    for (std::size_t lane = 0; lane < offered; ++lane) {
      token = lane == 0 ? backlog.front() : token->next;
      inlet.data.write(lane * inlet.bits, inlet.bits, token->words());
    }
    inlet.valid.set_prefix(offered);
    inlet.feed->changed = false;
  }
  for (Outlet& outlet : outlets_) {
    outlet.ready.set_prefix(std::min<std::uint64_t>(outlet.rate, outlet.drain->credit));
    outlet.drain->changed = false;
  }
}

void RtlMachine::read_boundary() {
  const auto for_each_move = [&](const Lanes& lanes, auto&& act) {
    if (!lanes.valid.meets(lanes.ready) || !has_edge(lanes.period)) return;
    boundary_moved_ = true;
    for (std::size_t lane = 0; lane < lanes.rate; ++lane) {
      if (lanes.moves(lane)) act();
    }
  };
  for (const Inlet& inlet : inlets_) {
    for_each_move(inlet, [&] {
      tokens_.release(inlet.feed->backlog.pop());
      unfed_ticks_ = 0;
    });
  }
  for (const Outlet& outlet : outlets_) for_each_move(outlet, [&] { --outlet.drain->credit; });
}

bool RtlMachine::read_transfers(std::size_t before_block) {
  bool moved = false;
  for (QueueEnd& end : ends_) {
    if (!end.valid.meets(end.ready) || !has_edge(end.period) || end.block >= before_block) continue;
    moved = true;
    for (std::size_t lane = 0; lane < end.rate; ++lane) {
      if (!end.moves(lane)) continue;
      ++end.transfers;
      if (!end.taps.empty()) end.data.read(lane * end.bits, end.bits, token_.data());
      for (Tap* tap : end.taps) tap->see(time_, token_.data());
    }
  }
  return moved;
}

bool RtlMachine::read_gauges() {
  bool changed = false;
  for (std::size_t i = 0; i < gauges_.size(); ++i) {
    const auto& [entered_wire, left_wire, ports] = gauge_wires_[i];
    const Word entered = has_edge(ports.entered_period) ? entered_wire.get(ports.offset, 32) : 0;
    const Word left = has_edge(ports.left_period) ? left_wire.get(ports.offset, 32) : 0;
    if (entered != 0) gauges_[i].enter(time_, entered);
    if (left != 0) gauges_[i].leave(time_, left);
    changed = changed || (entered | left) != 0;
  }
  return changed;
}

void RtlMachine::check_progress(bool moved) {
  if (moved) active_until_ = time_;
  if (moved || quiet_ticks_ >= slowest_period_) waiting_since_ = time_;
  unfed_ticks_ += moved ? 1 : 0;
  const bool stalled = time_ - waiting_since_ > patience_;
  if (!stalled && unfed_ticks_ <= patience_) return;
  throw Error(
      fmt::format("gave up at cycle {}: the RTL {} for {}. If that is right, raise --rtl-patience", time_,
                  stalled ? "has been busy with no transfer" : "has moved tokens but taken no new one",
                  counted(patience_, "cycle")));
}

}  // namespace gfsim::rtl
