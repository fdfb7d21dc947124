#pragma once

#include "sim/binding.h"

namespace gfsim::providers {

// Moves tokens from many inputs to the outputs that they choose, and decides who goes first.
template <class B>
class Arbiter {
 public:
  explicit Arbiter(const Site& site) : in_(site), marked_(site), out_rate_(site), policy_(site) {
    for (SimQueue* queue : site.queues("out")) outputs_.push_back({queue});
  }

  // `choose(token)` is the number of its output. Returns whether a rate left tokens for the next epoch.
  bool move(Time now, auto&& choose) {
    more_ = false;
    if (policy_ == priority) {
      marked_.visit([&](std::size_t input) { return serve_in_full(now, input, choose); });
    } else {
      for (std::size_t round = 0; round < in_.rate && serve_one_each(now, choose);) ++round;
    }
    return more_;
  }

 private:
  enum Policy : std::uint8_t { round_robin, priority };
  struct Output {
    SimQueue* queue;
    std::size_t first_input = 0;  // the one after the last that it served
    Time epoch = never;
    std::size_t pushes = 0;  // in that epoch
  };
  struct Request {
    std::size_t input;
    Output* output;
  };

  // Returns whether the input has tokens left.
  bool serve_in_full(Time now, std::size_t input, auto& choose) {
    SimQueue& queue = in_[input];
    for (std::size_t n = 0; n < in_.rate && queue.can_pop(now); ++n) {
      if (!grant(now, {input, &outputs_[choose(queue.front())]})) break;
    }
    return !queue.empty();
  }

  // Inputs come in rising order, so those before their output's pointer only have to wait for a second pass.
  bool serve_one_each(Time now, auto& choose) {
    Request *const early = early_.data(), *const late = late_.data();
    std::size_t offers = 0, earlies = 0;
    marked_.visit([&](std::size_t input) {
      if (!in_[input].can_pop(now)) return !in_[input].empty();
      Output& output = outputs_[choose(in_[input].front())];
      early[earlies] = late[offers++ - earlies] = {input, &output};
      earlies += static_cast<std::size_t>(input >= output.first_input);
      return true;
    });
    bool moved = false;
    for (std::size_t i = 0; i < offers; ++i)
      moved |= grant(now, *(i < earlies ? early + i : late + i - earlies));
    return moved;
  }

  bool grant(Time now, Request request) {
    Output& output = *request.output;
    const std::size_t pushes = output.epoch == now ? output.pushes : 0;
    more_ |= pushes == out_rate_;
    if (pushes == out_rate_ || !output.queue->can_push(now)) return false;
    SimQueue& input = in_[request.input];
    output.queue->push(now, input.pop(now));
    output = {output.queue, request.input + 1, now, pushes + 1};
    more_ |= input.can_pop(now);
    return true;
  }

  Ports<B, "in"> in_;
  MarkedLanes<B, "in"> marked_;
  Number<B, "out", ".rate"> out_rate_;
  Number<B, "policy"> policy_;

  std::vector<Output> outputs_;
  std::vector<Request> early_ = std::vector<Request>(in_.count), late_ = early_;
  bool more_ = false;
};

}  // namespace gfsim::providers
