// The options that say how a trace is opened, and above all how a program is launched.
#pragma once

#include <memory>

#include "cli/command.h"
#include "traces/reader.h"

namespace gfsim::cli {

class LaunchOptions {
 public:
  Options options();
  // The launch file's keys, and over them those of the command line.
  pto::Launch launch() const;
  std::unique_ptr<pto::Reader> open(const std::string& path) const { return open(path, launch()); }
  // With a launch that the caller has changed.
  std::unique_ptr<pto::Reader> open(const std::string& path, const pto::Launch& launch) const;
  // The launch file, which no output may replace; empty if there is none.
  const std::string& file() const { return file_; }
  void set_file(std::string path) { file_ = std::move(path); }

 private:
  std::vector<std::string> args_, data_, functions_;
  std::string blocks_, fill_, arch_, file_;
  bool split_cores_ = false;
};

}  // namespace gfsim::cli
