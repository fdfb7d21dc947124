// The options that choose RTL, the same in every command.
#pragma once

#include "backends/rtl/options.h"
#include "cli/command.h"

namespace gfsim::cli {

struct RtlOptions {
  Options options();
  // With notes for the user: of their modules that are in use, and of a build that they have to wait for.
  rtl::Options load() const;

  rtl::Options chosen;
};

// Waveforms are VCD, and viewers go by the extension: that of another format is an Error.
void check_waves_name(const std::string& path);

// An Error if any of `options` was given although `needed`, which they go with, was not.
void refuse_without(const Command& command, const Options& options, std::string_view needed);

}  // namespace gfsim::cli
