#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& route_spec();

template <class T>
struct RouteOptions {
  std::string name;
  FieldOf<T> by;
  std::size_t outputs = 2;
  std::vector<std::uint64_t> groups;  // if given, their sizes add up to the number of outputs
  std::uint64_t width = max_queue_rate;
  std::string policy = "round_robin";
  // For "least_loaded": a token loads its output until it comes back here, and is known by its id.
  std::optional<Stream<T>> done;
  FieldOf<T> id;
};

template <class T>
Streams<T> route(const System& system, const Stream<T>& in, const RouteOptions<T>& options) {
  BlockBuilder block = system.add(route_spec(), options.name);
  block.input("in", in).set("by", in.name_of(options.by)).set("groups", options.groups);
  block.set("width", options.width).set("policy", options.policy).set("id", in.name_of(options.id));
  if (options.groups.empty()) block.set_count("out", options.outputs);
  if (options.done) block.input("done", *options.done);
  return in.like(block.build()["out"]);
}

}  // namespace gfsim
