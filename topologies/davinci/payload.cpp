#include "topologies/davinci/payload.h"

#include <algorithm>

#include "blocks/rename/rename.h"
#include "traces/feed/packer.h"

namespace gfsim::davinci {
namespace {

// Enough for any record.
unsigned full_width(std::string_view name) {
  return std::ranges::find(pto::feed_fields(), name, &pto::FeedField::name)->width;
}

unsigned engine_bits(const Config& config) {
  return static_cast<unsigned>(
      std::bit_width(pto::engine_names.size() + config.names_in("engine").size() - 1));
}

}  // namespace

PtoInst::PtoInst(const Config& config)
    : Payload("PtoInst"),
      opcode(add("opcode", full_width("opcode"))),
      engine(add("engine", engine_bits(config))),
      a_type(add("a_type", full_width("a_type"))),
      price_class(add("price_class", full_width("price_class"))),
      fault(add("fault", 1)),
      first_bytes(add("first_bytes", full_width("first_bytes"))),
      second_bytes(add("second_bytes", full_width("second_bytes"))),
      work(add("work", full_width("work"))),
      issue_time(add("issue_time", full_width("issue_time"))),
      reads(add("reads", tag_bits(config["rename.tile_tags"]), pto::max_inputs)),
      writes(add("writes", tag_bits(config["rename.tile_tags"]), pto::max_outputs)),
      after(add("after", 1, config["rob.entries"])),
      id(add("id", full_width("id"))),
      write_bytes(add("write_bytes", full_width("write_bytes"), pto::max_outputs)) {}

}  // namespace gfsim::davinci
