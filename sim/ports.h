// The members through which a provider reaches its queues.
#pragma once

#include "sim/binding.h"

namespace gfsim {

template <class B>
consteval Wiring known_wiring(std::string_view group) {
  Wiring known;
  for (const auto& [part, member] : wiring_members) known.*member = B::number(group, part);
  return known;
}

// A group of at most one port.
template <class B, Name name>
class Port {
 public:
  explicit Port(const Site& site) : connected(site), rate(site), words(site) {
    site.borrow(name.view(), &end_);
  }
  Port(const Port&) = delete;
  auto operator->() { return QueueView<known_wiring<B>(name.view())>(end_); }

  Number<B, name, ".count"> connected;
  Number<B, name, ".rate"> rate;
  Number<B, name, ".words"> words;

 private:
  SimQueue::End end_;
};

template <class B, Name name>
class Ports {
 public:
  explicit Ports(const Site& site) : count(site), rate(site), words(site), ends_(site) {
    site.borrow(name.view(), ends_.data());
  }
  Ports(const Ports&) = delete;
  auto operator[](std::size_t port) { return QueueView<known_wiring<B>(name.view())>(ends_[port]); }

  Number<B, name, ".count"> count;
  Number<B, name, ".rate"> rate;
  Number<B, name, ".words"> words;

 private:
  PerElement<B, name, SimQueue::End> ends_;
};

// The ports of an input group that need a visit, so that cost follows tokens and not lanes. A push marks one,
// if the group's PortSpec says `marked`.
template <class B, Name name>
class MarkedLanes {
 public:
  // If `outputs` names a group, so does room that comes on the lane's port in it, after a refusal.
  explicit MarkedLanes(const Site& site, std::string_view outputs = "") : banks_(site), marks_(site) {
    const std::vector<SimQueue*> in = site.queues(name.view());
    const std::vector<SimQueue*> out = outputs.empty() ? std::vector<SimQueue*>() : site.queues(outputs);
    for (std::size_t lane = 0; lane < in.size(); ++lane) {
      in[lane]->mark_on_push(marks_of(lane), bit_of(lane));
      if (lane < out.size()) out[lane]->mark_on_room(marks_of(lane), bit_of(lane));
    }
  }
  MarkedLanes(const MarkedLanes&) = delete;

  void mark(std::size_t lane) { marks_of(lane) |= bit_of(lane); }

  // Calls visit(bank, marks) for each bank of 64 lanes in order. It clears the marks that it is done with.
  void for_each_bank(auto&& visit) {
    std::size_t bank = 0;
    do {
      visit(bank, marks_[bank]);
    } while (++bank < banks_);
  }
  // The same as for_each_bit, for some lanes of a bank. A few lanes get code of their own, with constant
  // addresses.
  static void for_each_of(Word lanes, auto&& visit) {
    if constexpr (constexpr std::uint64_t count = Number<B, name, ".count">::known; count <= 4) {
      if (lanes == 0) return;
      [&]<std::size_t... bit>(std::index_sequence<bit...>) {
        (((lanes >> bit & 1) != 0 ? visit(bit) : void()), ...);
      }(std::make_index_sequence<count>());
    } else {
      for_each_bit(lanes, visit);
    }
  }
  // Calls `visit` for each marked lane in order, having cleared its mark.
  void take(auto&& visit) {
    for_each_bank([&](std::size_t bank, Word& marks) {
      for_each_of(std::exchange(marks, 0), [&](std::size_t bit) { visit(bank * 64 + bit); });
    });
  }

 private:
  Word& marks_of(std::size_t lane) { return marks_[banks_.known == 1 ? 0 : lane / 64]; }
  static Word bit_of(std::size_t lane) { return Word{1} << (lane % 64); }

  Number<B, name, ".banks"> banks_;
  PerElement<B, name, Word, ".banks"> marks_;
};

}  // namespace gfsim
