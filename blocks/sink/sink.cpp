#include "blocks/sink/sink.h"

#include "blocks/sink/provider.h"

namespace gfsim {

const BlockSpec& sink_spec() {
  static const BlockSpec spec{
      .kind = "sink",
      .provider = "Sink",
      .summary = "Takes tokens out of the machine.",
      .timing =
          "Pops up to the rate of `in`, unless the program that runs the machine has limited its credit.",
      .ports = {{.name = "in", .help = "The tokens"}},
      .waits_for = "credit from the program that runs the machine",
      .role = Role::sink,
      .make_prebuilt = make_usual_or_prebuilt<providers::Sink>};
  return spec;
}

}  // namespace gfsim
