#pragma once

#include <map>
#include <set>

#include "traces/flow/dataflow.h"

namespace gfsim::test {

// The data-flow pass, and the dependences that its keys stand for.
class FollowedFlow {
 public:
  FollowedFlow(pto::Semantics semantics, std::uint32_t horizon)
      : pass_(semantics, horizon), horizon_(horizon) {}

  const pto::Flow& next(const pto::Record& record) {
    const pto::Flow& flow = pass_.next(record);
    producers = {flow.other_producers.begin(), flow.other_producers.end()};
    for (const std::uint32_t key : std::span(flow.read_keys).first(flow.reads)) {
      if (const std::uint32_t distance = position_ - writers_.at(key); distance < horizon_)
        producers.insert(distance);
    }
    for (const std::uint32_t key : std::span(flow.write_keys).first(flow.writes)) writers_[key] = position_;
    ++position_;
    return flow;
  }

  std::set<std::uint32_t> producers;  // of the latest record, as distances

 private:
  pto::DataFlow pass_;
  std::uint32_t horizon_, position_ = 0;
  std::map<std::uint32_t, std::uint32_t> writers_;
};

}  // namespace gfsim::test
