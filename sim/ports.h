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
  explicit Port(const Site& site)
      : connected(site), rate(site), words(site), queue_(connected ? site.queues(name.view())[0] : nullptr) {}
  auto operator->() const { return QueueView<known_wiring<B>(name.view())>(*queue_); }

  Number<B, name, ".count"> connected;
  Number<B, name, ".rate"> rate;
  Number<B, name, ".words"> words;

 private:
  SimQueue* queue_;
};

template <class B, Name name>
class Ports {
 public:
  explicit Ports(const Site& site) : count(site), rate(site), words(site), queues_(site) {
    std::size_t port = 0;
    for (SimQueue* queue : site.queues(name.view())) queues_[port++] = queue;
  }
  auto operator[](std::size_t port) const { return QueueView<known_wiring<B>(name.view())>(*queues_[port]); }

  Number<B, name, ".count"> count;
  Number<B, name, ".rate"> rate;
  Number<B, name, ".words"> words;

 private:
  PerElement<B, name, SimQueue*> queues_;
};

// The ports of an input group that need a visit, so that cost follows tokens and not lanes. A push marks one,
// if the group's PortSpec says `marked`.
template <class B, Name name>
class MarkedLanes {
 public:
  // If `outputs` names a group, so does room that comes on the lane's port in it, after a refusal.
  explicit MarkedLanes(const Site& site, std::string_view outputs = "") : count_(site) {
    const std::vector<SimQueue*> in = site.queues(name.view());
    const std::vector<SimQueue*> out = outputs.empty() ? std::vector<SimQueue*>() : site.queues(outputs);
    for (std::size_t lane = 0; lane < in.size(); ++lane) {
      in[lane]->mark_on_push(marks_[word_of(lane)], bit_of(lane));
      if (lane < out.size()) out[lane]->mark_on_room(marks_[word_of(lane)], bit_of(lane));
    }
  }
  MarkedLanes(const MarkedLanes&) = delete;

  std::size_t word_of(std::size_t lane) const { return count_.known <= 64 ? 0 : lane / 64; }
  static Word bit_of(std::size_t lane) { return Word{1} << (lane % 64); }
  void mark(std::size_t lane) { marks_[word_of(lane)] |= bit_of(lane); }

  // Calls visit(word, marks) for each 64 lanes in order, having cleared their marks.
  void take_words(auto&& visit) {
    std::size_t word = 0;
    do {
      visit(word, std::exchange(marks_[word], 0));
    } while (++word * 64 < count_);
  }
  // The same for each marked lane.
  void take(auto&& visit) {
    take_words([&](std::size_t word, Word marks) {
      for_each_bit(marks, [&](std::size_t bit) { visit(word * 64 + bit); });
    });
  }

 private:
  Number<B, name, ".count"> count_;
  std::array<Word, max_ports / 64> marks_{};
};

}  // namespace gfsim
