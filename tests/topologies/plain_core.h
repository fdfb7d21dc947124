// The core's rules as a plain loop over cycles, with no block, queue or kernel: a second opinion for tests.
#pragma once

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "tests/topologies/runs.h"
#include "tests/traces/followed_flow.h"
#include "topologies/davinci/engines.h"
#include "topologies/davinci/prices.h"
#include "topologies/davinci/topology.h"

namespace gfsim::test {

class PlainCore {
 public:
  PlainCore(const Config& config, const pto::Trace& trace)
      : config_(config), frozen_(semantics_of(config) == pto::Semantics::frozen) {
    const auto horizon = static_cast<std::uint32_t>(config["rob.entries"]);
    const pto::Program program = pto::decode(trace, semantics_of(config), horizon);
    const std::vector<davinci::EngineKind> kinds = davinci::engine_kinds(config);
    FollowedFlow flow(semantics_of(config), horizon);
    for (const pto::Record& record : trace.blocks.at(0)) {
      const pto::Instruction& decoded = program.cores[0].instructions[all_.size()];
      all_.push_back({.at = {.sequence = record.sequence,
                             .position = static_cast<std::uint32_t>(all_.size()),
                             .opcode = decoded.opcode},
                      .flow = flow.next(record),
                      .producers = flow.producers,
                      .kind = davinci::kind_that_runs(config, kinds, decoded.opcode),
                      .price = davinci::price(config, decoded),
                      .latency = config[davinci::opcode_key(decoded.opcode, "latency")]});
      all_.back().at.stamps.fill(never);
    }
    for (const davinci::EngineKind& kind : kinds) {
      kinds_.push_back({lanes_.size(), kind.lanes});
      lanes_.resize(lanes_.size() + kind.lanes);
    }
    for (Word tag = 0; tag < config["rename.tile_tags"]; ++tag) free_tags_.insert(tag);
  }

  // Ends early on a deadlock.
  std::vector<Executed> run() {
    constexpr Time patience = 100;
    for (Time last_busy = 0; retired_.size() < all_.size() && now_ < last_busy + patience; ++now_) {
      if (rob_.size() < config_["rob.entries"]) {
        while (fetched_.size() < config_["frontend_width.fetch_width"] && next_ < all_.size())
          fetched_.push_back(&all_[next_++]);
      }
      reorder();
      for (Word n = 0; n < config_["frontend_width.rename_width"] && can_rename(); ++n) rename();
      // What this cycle broadcasts no longer loads its lane.
      for (Word n = 0; n < buses_ && n < completed_.size(); ++n) --lanes_[completed_[n]->at.lane].unfinished;
      for (Word n = 0; n < config_["frontend_width.dispatch_width"] && !renamed_.empty() && dispatch();) ++n;
      broadcast_and_admit();
      for (Lane& lane : lanes_) issue(lane);
      land();
      for (Lane& lane : lanes_) execute(lane);
      if (!in_flight_.empty() || !completed_.empty() || (!rob_.empty() && rob_.front()->finished) ||
          std::ranges::any_of(lanes_, &Lane::running))
        last_busy = now_;
    }
    return retired_;
  }

  Word peak_live_bytes = 0;

 private:
  struct Inst {
    Executed at;
    pto::Flow flow;
    std::set<std::uint32_t> producers;
    std::size_t kind;
    Word price, latency;
    std::set<Word> awaited_tags, tags, displaced;
    bool broadcast = false, finished = false;
  };
  using Fifo = std::deque<Inst*>;
  struct Lane {
    Fifo dispatched, admitted, window, issued;
    Inst* running = nullptr;
    Word unfinished = 0;
  };
  struct Kind {
    std::size_t first_lane, lanes, turn = 0;
  };

  static Inst* take(Fifo& fifo) {
    Inst* head = fifo.front();
    fifo.pop_front();
    return head;
  }
  Inst* stamped(Inst* inst, std::size_t which) const {
    inst->at.stamps[which] = now_;
    return inst;
  }

  void reorder() {
    while (!done_.empty()) take(done_)->finished = true;
    for (Word n = 0; !rob_.empty() && rob_.front()->finished && (n < retire_width_ || retire_width_ == 0);
         ++n) {
      for (const Word tag : rob_.front()->displaced) live_bytes_ -= bytes_of_tag_[tag];
      free_tags_.merge(rob_.front()->displaced);
      retired_.push_back(stamped(take(rob_), stage::retire)->at);
    }
    for (Word n = 0; n < config_["frontend_width.rob_alloc_width"] && !fetched_.empty() &&
                     rob_.size() < config_["rob.entries"];
         ++n) {
      rob_.push_back(stamped(take(fetched_), stage::alloc));
      unsent_.push_back(rob_.back());
    }
    while (!unsent_.empty() && allocated_.size() < config_["frontend_width.rob_issue_width"])
      allocated_.push_back(take(unsent_));
  }

  Word bytes_written(const Inst& inst, std::size_t write) const {
    return inst.flow.write_tiles[write]->bytes(frozen_ ? pto::Semantics::frozen : pto::Semantics::standard);
  }

  bool can_rename() const {
    if (allocated_.empty()) return false;
    Word bytes = live_bytes_;
    for (std::size_t i = 0; i < allocated_.front()->flow.writes; ++i)
      bytes += bytes_written(*allocated_.front(), i);
    return (bytes <= tile_bytes_ || tile_bytes_ == 0) &&
           renamed_.size() < config_["frontend_width.rename_width"] &&
           free_tags_.size() >= allocated_.front()->flow.writes;
  }

  void rename() {
    Inst& inst = *renamed_.emplace_back(stamped(take(allocated_), stage::rename));
    for (std::size_t i = 0; i < inst.flow.reads; ++i)
      inst.awaited_tags.insert(tag_of_.at(inst.flow.read_keys[i]));
    for (std::size_t i = 0; i < inst.flow.writes; ++i) {
      const std::uint32_t key = inst.flow.write_keys[i];
      if (tag_of_.contains(key)) inst.displaced.insert(tag_of_[key]);
      inst.tags.insert(tag_of_[key] = free_tags_.extract(free_tags_.begin()).value());
      live_bytes_ += bytes_of_tag_[tag_of_[key]] = bytes_written(inst, i);
    }
    peak_live_bytes = std::max(peak_live_bytes, live_bytes_);
  }

  bool dispatch() {
    Kind& kind = kinds_[renamed_.front()->kind];
    const auto has_room = [&](std::size_t number) {
      return lanes_[kind.first_lane + number].dispatched.size() < davinci::lane_fifo_entries;
    };
    const auto load = [&](std::size_t number) { return lanes_[kind.first_lane + number].unfinished; };
    std::size_t chosen = kind.turn;
    for (std::size_t step = 1; least_loaded_ && step < kind.lanes; ++step) {
      const std::size_t other = (kind.turn + step) % kind.lanes;
      if (has_room(other) && (!has_room(chosen) || load(other) < load(chosen))) chosen = other;
    }
    if (has_room(chosen) || !least_loaded_) kind.turn = (chosen + 1) % kind.lanes;
    if (!has_room(chosen)) return false;
    Lane& lane = lanes_[kind.first_lane + chosen];
    ++lane.unfinished;
    lane.dispatched.emplace_back(stamped(take(renamed_), stage::dispatch))->at.lane =
        static_cast<std::uint16_t>(kind.first_lane + chosen);
    return true;
  }

  void broadcast_and_admit() {
    for (Word n = 0; n < buses_ && !completed_.empty(); ++n) {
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
    if (!lane.admitted.empty() && lane.window.size() < config_["issue_queue.entries"]) {
      std::erase_if(lane.window.emplace_back(take(lane.admitted))->awaited_tags,
                    [&](Word tag) { return ready_tags_.contains(tag); });
    }
    const auto ready = std::ranges::find_if(lane.window, [&](const Inst* inst) { return is_ready(inst); });
    if (in_order_ && ready != lane.window.begin()) return;
    if (ready == lane.window.end() || lane.issued.size() == davinci::lane_fifo_entries) return;
    lane.issued.push_back(stamped(*ready, stage::issue));
    lane.window.erase(ready);
  }

  void land() {
    while (!in_flight_.empty() && in_flight_.begin()->first <= now_ && completed_.size() < lanes_.size())
      completed_.push_back(stamped(in_flight_.extract(in_flight_.begin()).mapped(), stage::complete));
  }

  void execute(Lane& lane) {
    if (Inst* inst = lane.running; inst != nullptr && now_ >= inst->at.stamps[stage::start] + inst->price) {
      if (inst->latency > 0)
        in_flight_.emplace(now_ + inst->latency, std::exchange(lane.running, nullptr));
      else if (completed_.size() < lanes_.size())
        completed_.push_back(stamped(std::exchange(lane.running, nullptr), stage::complete));
    }
    if (lane.running == nullptr && !lane.issued.empty())
      lane.running = stamped(take(lane.issued), stage::start);
  }

  const Config& config_;
  bool frozen_;
  bool least_loaded_ = config_.text("dispatch.policy") == "least_loaded",
       in_order_ = config_.text("issue_queue.policy") == "in_order";
  Word buses_ = config_["completion.buses"], retire_width_ = config_["rob.retire_width"],
       tile_bytes_ = config_["rename.tile_bytes"];
  std::vector<Inst> all_;
  std::vector<Lane> lanes_;
  Fifo fetched_, rob_, unsent_, allocated_, renamed_, completed_, done_;
  std::set<Word> free_tags_, ready_tags_;
  std::map<std::uint32_t, Word> tag_of_;
  std::map<Word, Word> bytes_of_tag_;
  Word live_bytes_ = 0;
  std::vector<Kind> kinds_;
  std::multimap<Time, Inst*> in_flight_;
  std::vector<Executed> retired_;
  std::size_t next_ = 0;
  Time now_ = 0;
};

}  // namespace gfsim::test
