// The members through which a provider reaches its queues.
#pragma once

#include <utility>

#include "sim/kernel/binding.h"

namespace gfsim {

template <class B>
consteval Wiring known_wiring(std::string_view group) {
  Wiring known;
  for (const auto& [part, member] : wiring_members) known.*member = B::number(group, part);
  return known;
}

// A port for the length of one turn. It keeps to the queue's rate, and whenever it says that it is not ready,
// it sees to it that the block gets a turn once it is. So a provider only has to move what it can:
//   while (in.ready() && out.ready()) out.push(in.pop());
template <Wiring known>
class OpenPort {
 protected:
  OpenPort(Turn& now, QueueView<known> queue, std::size_t rate) : now_(now), queue_(queue), rate_(rate) {
    if (rate == 0) __builtin_unreachable();
  }

  Turn& now_;
  QueueView<known> queue_;
  std::size_t rate_, moved_ = 0;
};

template <Wiring known>
class OpenInput : OpenPort<known> {
 public:
  OpenInput(Turn& now, QueueView<known> queue, std::size_t rate) : OpenPort<known>(now, queue, rate) {}

  bool ready() {
    if (this->moved_ != this->rate_) return this->queue_.can_pop(this->now_);
    this->now_.again(this->queue_.has_more_than(this->moved_, this->now_));
    return false;
  }
  Token* front() const { return this->queue_.front(); }
  Token* pop() {
    ++this->moved_;
    return this->queue_.pop(this->now_);
  }
};

template <Wiring known>
class OpenOutput : OpenPort<known> {
 public:
  OpenOutput(Turn& now, QueueView<known> queue, std::size_t rate) : OpenPort<known>(now, queue, rate) {}

  bool ready() {
    if (!this->queue_.can_push(this->now_)) return false;
    if (this->moved_ != this->rate_) return true;
    this->now_.again();
    return false;
  }
  void push(Token* token) {
    ++this->moved_;
    this->queue_.push(this->now_, token);
  }
};

inline constexpr std::size_t full_rate = ~std::size_t{0};

// A group of at most one port. Open it once in a turn, to move up to `most` tokens.
template <class B, Name name>
class Port {
 public:
  explicit Port(const Site& site) : connected(site), rate(site), words(site) {
    site.borrow(name.view(), &end_);
  }
  Port(const Port&) = delete;
  auto operator*() { return QueueView<known_wiring<B>(name.view())>(end_); }
  auto operator->() { return **this; }
  auto reader(Turn& now, std::size_t most = full_rate) {
    return OpenInput(now, **this, std::min<std::size_t>(rate, most));
  }
  auto writer(Turn& now, std::size_t most = full_rate) {
    return OpenOutput(now, **this, std::min<std::size_t>(rate, most));
  }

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
  auto reader(Turn& now, std::size_t port, std::size_t most = full_rate) {
    return OpenInput(now, (*this)[port], std::min<std::size_t>(rate, most));
  }
  auto writer(Turn& now, std::size_t port, std::size_t most = full_rate) {
    return OpenOutput(now, (*this)[port], std::min<std::size_t>(rate, most));
  }

  Number<B, name, ".count"> count;
  Number<B, name, ".rate"> rate;
  Number<B, name, ".words"> words;

 private:
  PerElement<B, name, SimQueue::End> ends_;
};

// Outputs that a block comes back to within a turn, in any order. They work like OpenOutputs.
template <class B, Name name>
class SwitchedOutputs : public Ports<B, name> {
 public:
  explicit SwitchedOutputs(const Site& site) : Ports<B, name>(site), pushes_(site) {}

  bool ready(Turn& now, std::size_t port) {
    if (!(*this)[port].can_push(now)) return false;
    if (pushed(now, port) != this->rate) return true;
    now.again();
    return false;
  }
  void push(Turn& now, std::size_t port, Token* token) {
    pushes_[port] = {now, pushed(now, port) + 1};
    (*this)[port].push(now, token);
  }

 private:
  struct Pushes {
    Time epoch = never;
    std::size_t count = 0;
  };

  std::size_t pushed(Time now, std::size_t port) const {
    return pushes_[port].epoch == now ? pushes_[port].count : 0;
  }

  PerElement<B, name, Pushes> pushes_;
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
