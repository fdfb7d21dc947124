#pragma once

#include "sim/kernel/ports.h"

namespace gfsim::providers {

// Moves tokens from many inputs to the outputs that they choose, and decides who goes first.
template <class B>
class Arbiter {
 public:
  explicit Arbiter(const Site& site)
      : in_(site), out_(site), marked_(site), policy_(site), first_input_(site), early_(site), late_(site) {}

  // `choose(token)` is the number of its output.
  void move(Turn& now, auto&& choose) {
    if (policy_ == priority) {
      marked_.take([&](std::size_t input) { serve_in_full(now, input, choose); });
    } else {
      for (std::size_t round = 0; round < in_.rate && serve_one_each(now, choose);) ++round;
    }
  }

 private:
  enum Policy : std::uint8_t { round_robin, priority };
  struct Request {
    std::uint32_t input, output;
  };

  void serve_in_full(Turn& now, std::size_t input, auto& choose) {
    const auto queue = in_[input];
    for (std::size_t n = 0; n < in_.rate && queue.can_pop(now); ++n) {
      if (!grant(now, input, choose(queue.front()))) break;
    }
    if (!queue.empty()) marked_.mark(input);
  }

  // Inputs come in rising order, so those before their output's pointer only have to wait for a second pass.
  bool serve_one_each(Turn& now, auto& choose) {
    Request *const early = &early_[0], *const late = &late_[0];
    std::size_t offers = 0, earlies = 0;
    marked_.take([&](std::size_t input) {
      const auto queue = in_[input];
      if (!queue.empty()) marked_.mark(input);
      if (!queue.can_pop(now)) return;
      const std::size_t output = choose(queue.front());
      early[earlies] =
          late[offers++ - earlies] = {static_cast<std::uint32_t>(input), static_cast<std::uint32_t>(output)};
      earlies += static_cast<std::size_t>(input >= first_input_[output]);
    });
    bool moved = false;
    for (std::size_t i = 0; i < offers; ++i) {
      const Request& request = *(i < earlies ? early + i : late + i - earlies);
      moved |= grant(now, request.input, request.output);
    }
    return moved;
  }

  bool grant(Turn& now, std::size_t input, std::size_t port) {
    if (!out_.ready(now, port)) return false;
    out_.push(now, port, in_[input].pop(now));
    first_input_[port] = input + 1;
    now.again(in_[input].can_pop(now));
    return true;
  }

  Ports<B, "in"> in_;
  SwitchedOutputs<B, "out"> out_;
  MarkedLanes<B, "in"> marked_;
  Number<B, "policy"> policy_;

  PerElement<B, "out", std::size_t> first_input_;  // for each output, the one after the last that it served
  PerElement<B, "in", Request> early_, late_;
};

}  // namespace gfsim::providers
