#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& sequencer_spec();

struct SequencerPrice {
  Var cycles = 1;   // for which the token holds its lane
  Var latency = 0;  // further cycles, in which the lane is free
  Var reason = 0;   // what `explain` calls that time; see Description::causes
};

template <class T>
struct SequencerOptions {
  std::string name;
  std::vector<std::uint64_t> lanes;  // of each input
  std::uint64_t depth = 8, in_flight = 8, counters = 16;
  FieldOf<T> lane, gate, gate_count, await, await_count, posts, reason;
  SequencerPrice price;
  // For tokens that are served outside. Connect `answers` to what became of `requests`.
  FieldOf<T> asks, ticket;
  std::optional<Stream<T>> answers;
  SequencerPrice answered_price;
};

template <class T>
struct Sequenced {
  Stream<T> completed;
  Streams<T> lanes;  // the queues before them, to report on
  std::optional<Stream<T>> requests;
};

template <class T>
Sequenced<T> sequencer(const System& system, const Streams<T>& inputs, const SequencerOptions<T>& options) {
  const Stream<T>& in = inputs.at(0);
  BlockBuilder block = system.add(sequencer_spec(), options.name);
  block.inputs("in", inputs).set("lanes", options.lanes).set("depth", options.depth);
  block.set("in_flight", options.in_flight).set("counters", options.counters);
  block.set("lane", in.name_of(options.lane)).set("posts", in.name_of(options.posts));
  block.set("gate", in.name_of(options.gate)).set("gate_count", in.name_of(options.gate_count));
  block.set("await", in.name_of(options.await)).set("await_count", in.name_of(options.await_count));
  block.set("asks", in.name_of(options.asks)).set("ticket", in.name_of(options.ticket));
  block.set("reason", in.name_of(options.reason));
  const auto results = [](const SequencerPrice& price) {
    return std::vector<Var>{price.cycles, price.latency, price.reason};
  };
  block.set_expression("price", results(options.price));
  if (options.answers)
    block.input("answers", *options.answers)
        .set_expression("answered_price", results(options.answered_price));
  const BlockOutputs outputs = block.build();
  Sequenced<T> result{in.like(outputs.one()), in.like(outputs["queued"]), std::nullopt};
  if (options.answers) result.requests = in.like(outputs.one("requests"));
  return result;
}

}  // namespace gfsim
