// Finished rows, written as they come, so that a sweep that is killed can resume.
#pragma once

#include "support/descriptor.h"
#include "sweep/study.h"

namespace gfsim::sweep {

class Journal {
 public:
  // Opens or starts the file, and puts the rows that it holds into `outcomes`. The rows of another identity
  // are dropped. A file that is no journal, or is in use by a running sweep, is an Error.
  Journal(std::string path, const std::string& identity, Outcomes& outcomes);

  bool dropped_other_sweep() const { return dropped_; }
  // From any thread.
  void record(std::size_t row, const Outcome& outcome) const;

 private:
  void recover(std::string_view line, Outcomes& outcomes);
  void append(std::string_view text) const;
  std::string checksum(std::string_view text) const;
  [[noreturn]] void fail() const;

  std::string path_, header_;
  Descriptor file_;
  bool dropped_ = false;
};

// Whether results written to `output` will be a regular file, beside which others can be kept.
bool is_file_output(const std::string& output);
// Beside `output` if that is a regular file, and otherwise in the cache. Empty if there is no cache.
std::string journal_path(const std::string& output, const std::string& identity, Shard shard);

}  // namespace gfsim::sweep
