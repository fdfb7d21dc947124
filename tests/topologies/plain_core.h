// The core's rules as a plain loop over cycles, with no block, queue or kernel: a second opinion for tests.
#pragma once

#include <algorithm>
#include <deque>
#include <set>

#include "tests/traces/followed_flow.h"
#include "topologies/davinci/legacy.h"
#include "topologies/davinci/results.h"

namespace gfsim::test {

class PlainCore {
 public:
  PlainCore(const davinci::Config& config, const pto::Trace& trace)
      : config_(config), frozen_(config.semantics() == pto::Semantics::frozen) {
    const auto horizon = static_cast<std::uint32_t>(config[Key::rob_entries]);
    const davinci::Program program = davinci::decode(trace, config.semantics(), horizon);
    FollowedFlow flow(config.semantics(), horizon);
    for (const pto::Record& record : trace.blocks.at(0)) {
      const davinci::Instruction& decoded = program.cores[0].instructions[all_.size()];
      all_.push_back({.at = {.sequence = record.sequence, .opcode = decoded.opcode},
                      .flow = flow.next(record),
                      .producers = flow.producers,
                      .price = davinci::price(config, decoded)});
    }
    for (const davinci::Lane& lane : davinci::lanes_of(config)) lanes_.push_back({lane});
    for (Word tag = 0; tag < config[Key::tile_tags]; ++tag) free_tags_.insert(tag);
  }

  // Ends early on a deadlock.
  std::vector<davinci::Executed> run() {
    constexpr Time patience = 100;
    for (Time last_busy = 0; retired_.size() < all_.size() && now_ < last_busy + patience; ++now_) {
      if (rob_.size() < config_[Key::rob_entries]) {
        while (fetched_.size() < config_[Key::fetch_width] && next_ < all_.size())
          fetched_.push_back(&all_[next_++]);
      }
      reorder();
      for (Word n = 0; n < config_[Key::rename_width] && can_rename(); ++n) rename();
      for (Word n = 0; n < config_[Key::dispatch_width] && !renamed_.empty() && dispatch();) ++n;
      broadcast_and_admit();
      for (Lane& lane : lanes_) issue(lane);
      for (Lane& lane : lanes_) execute(lane);
      if (std::ranges::any_of(lanes_, &Lane::running)) last_busy = now_;
    }
    return retired_;
  }

 private:
  using Key = davinci::Key;
  using Stage = davinci::Stage;
  struct Inst {
    davinci::Executed at;
    pto::Flow flow;
    std::set<std::uint32_t> producers;
    Word price;
    std::set<Word> awaited_tags, tags, displaced;
    bool broadcast = false, finished = false;
  };
  using Fifo = std::deque<Inst*>;
  struct Lane {
    davinci::Lane id;
    Fifo dispatched, admitted, window, issued;
    Inst* running = nullptr;
  };

  static Inst* take(Fifo& fifo) {
    Inst* head = fifo.front();
    fifo.pop_front();
    return head;
  }
  Inst* stamped(Inst* inst, Stage stage) const {
    inst->at[stage] = now_;
    return inst;
  }

  void reorder() {
    if (!done_.empty()) take(done_)->finished = true;
    while (!rob_.empty() && rob_.front()->finished) {
      free_tags_.merge(rob_.front()->displaced);
      retired_.push_back(stamped(take(rob_), Stage::retire)->at);
    }
    for (Word n = 0;
         n < config_[Key::rob_alloc_width] && !fetched_.empty() && rob_.size() < config_[Key::rob_entries];
         ++n) {
      rob_.push_back(stamped(take(fetched_), Stage::alloc));
      unsent_.push_back(rob_.back());
    }
    while (!unsent_.empty() && allocated_.size() < config_[Key::rob_issue_width])
      allocated_.push_back(take(unsent_));
  }

  bool can_rename() const {
    return !allocated_.empty() && renamed_.size() < config_[Key::rename_width] &&
           free_tags_.size() >= allocated_.front()->flow.writes;
  }

  void rename() {
    Inst& inst = *renamed_.emplace_back(stamped(take(allocated_), Stage::rename));
    for (std::size_t i = 0; i < inst.flow.reads; ++i)
      inst.awaited_tags.insert(tag_of_.at(inst.flow.read_keys[i]));
    for (std::size_t i = 0; i < inst.flow.writes; ++i) {
      const std::uint32_t key = inst.flow.write_keys[i];
      if (tag_of_.contains(key)) inst.displaced.insert(tag_of_[key]);
      inst.tags.insert(tag_of_[key] = free_tags_.extract(free_tags_.begin()).value());
    }
  }

  bool dispatch() {
    const pto::EngineKind kind = pto::engine_of(renamed_.front()->at.opcode);
    const Word number = turns_[kind]++ % config_.lanes(kind);
    Lane& lane = *std::ranges::find_if(
        lanes_, [&](const Lane& l) { return l.id.kind == kind && l.id.number == number; });
    if (lane.dispatched.size() == davinci::lane_fifo_entries) return false;
    lane.dispatched.emplace_back(stamped(take(renamed_), Stage::dispatch))->at.lane = lane.id.number;
    return true;
  }

  void broadcast_and_admit() {
    if (!completed_.empty()) {
      Inst& inst = *done_.emplace_back(take(completed_));
      inst.broadcast = true;
      for (const Word tag : inst.tags) {
        ready_tags_.insert(tag);
        for (Lane& lane : lanes_) {
          for (Inst* waiting : lane.window) waiting->awaited_tags.erase(tag);
        }
      }
    }
    for (Lane& lane : lanes_) {
      if (lane.dispatched.empty() || lane.admitted.size() == davinci::lane_fifo_entries) continue;
      for (const Word tag : lane.admitted.emplace_back(take(lane.dispatched))->tags) ready_tags_.erase(tag);
    }
  }

  bool is_ready(const Inst* inst) const {
    const auto broadcast = [&](std::uint32_t distance) { return (inst - distance)->broadcast; };
    return std::ranges::all_of(inst->flow.other_producers, broadcast) &&
           (frozen_ ? inst->awaited_tags.empty() : std::ranges::all_of(inst->producers, broadcast));
  }

  void issue(Lane& lane) {
    if (!lane.admitted.empty() && lane.window.size() < config_[Key::window_entries]) {
      std::erase_if(lane.window.emplace_back(take(lane.admitted))->awaited_tags,
                    [&](Word tag) { return ready_tags_.contains(tag); });
    }
    const auto ready = std::ranges::find_if(lane.window, [&](const Inst* inst) { return is_ready(inst); });
    if (ready == lane.window.end() || lane.issued.size() == davinci::lane_fifo_entries) return;
    lane.issued.push_back(stamped(*ready, Stage::issue));
    lane.window.erase(ready);
  }

  void execute(Lane& lane) {
    if (lane.running != nullptr && now_ >= lane.running->at[Stage::start] + lane.running->price &&
        completed_.size() < lanes_.size()) {
      completed_.push_back(stamped(lane.running, Stage::complete));
      lane.running = nullptr;
    }
    if (lane.running == nullptr && !lane.issued.empty())
      lane.running = stamped(take(lane.issued), Stage::start);
  }

  const davinci::Config& config_;
  bool frozen_;
  std::vector<Inst> all_;
  std::vector<Lane> lanes_;
  Fifo fetched_, rob_, unsent_, allocated_, renamed_, completed_, done_;
  std::set<Word> free_tags_, ready_tags_;
  std::map<std::uint32_t, Word> tag_of_;
  std::map<pto::EngineKind, Word> turns_;
  std::vector<davinci::Executed> retired_;
  std::size_t next_ = 0;
  Time now_ = 0;
};

}  // namespace gfsim::test
