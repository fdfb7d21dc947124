#pragma once

#include <numeric>

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& route_spec();

template <class T>
struct RouteOptions {
  std::string name;
  FieldOf<T> by;
  std::size_t outputs = 2;
  std::vector<std::uint64_t> groups;  // if given, their sizes add up to the number of outputs
  std::uint64_t width = max_queue_rate;
};

template <class T>
Streams<T> route(const System& system, const Stream<T>& in, RouteOptions<T> options) {
  // One output past the limit is enough for freezing to refuse.
  if (options.groups.empty()) options.groups.assign(std::min(options.outputs, max_ports + 1), 1);
  const auto outputs = std::accumulate(options.groups.begin(), options.groups.end(), std::uint64_t{0});
  BlockBuilder block = system.add(route_spec(), options.name);
  block.input("in", in)
      .set("by", in.name_of(options.by))
      .set("groups", options.groups)
      .set("width", options.width);
  Streams<T> routed;
  while (routed.size() < outputs && routed.size() <= max_ports) {
    routed.push_back(in.like(block.output("out", in.layout(), in.shape().rate)));
  }
  return routed;
}

}  // namespace gfsim
