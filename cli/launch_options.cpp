#include "cli/launch_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/error.h"
#include "support/text.h"
#include "traces/split_cores.h"

namespace gfsim::cli {
namespace {

void set_named_values(pto::Launch& launch, std::string_view option,
                      const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == assignment.npos)
      throw Error(fmt::format("--{} needs NAME=VALUE, not '{}'", option, printable(assignment)));
    pto::set_launch_key(launch, fmt::format("{}.{}", option, assignment.substr(0, equals)),
                        assignment.substr(equals + 1));
  }
}

}  // namespace

Options LaunchOptions::options() {
  return {
      {"--arg", &args_, "NAME=VALUE", "A scalar argument of a program"},
      {"--blocks", &blocks_, "N", "How many blocks run the program; default 1"},
      {"--data", &data_, "POINTER=V,V,...", "What the program's scalar loads find at a pointer, repeating"},
      {"--fill", &fill_, "V", "What its other scalar loads find"},
      {"--func", &functions_, "NAME", "A function to launch; default those that nobody calls"},
      {"--arch", &arch_, "ARCH", "The program's target, a3 or a5; default its own"},
      {"--launch", &file_, "FILE", "A TOML file with arg.NAME, blocks, data.POINTER, fill, func and arch"},
      {"--split-cores", &split_cores_, "", "Start a new core wherever a block's sequence ids start again"}};
}

pto::Launch LaunchOptions::launch() const {
  pto::Launch launch = file_.empty() ? pto::Launch{} : pto::read_launch(file_);
  set_named_values(launch, "arg", args_);
  set_named_values(launch, "data", data_);
  if (!blocks_.empty()) pto::set_launch_key(launch, "blocks", blocks_);
  if (!fill_.empty()) pto::set_launch_key(launch, "fill", fill_);
  if (!arch_.empty()) pto::set_launch_key(launch, "arch", arch_);
  if (!functions_.empty()) pto::set_launch_key(launch, "func", fmt::to_string(fmt::join(functions_, ",")));
  return launch;
}

std::unique_ptr<pto::Reader> LaunchOptions::open(const std::string& path, const pto::Launch& launch) const {
  std::unique_ptr<pto::Reader> reader = pto::open_trace(path, launch);
  if (split_cores_) return pto::split_cores(std::move(reader));
  return reader;
}

}  // namespace gfsim::cli
