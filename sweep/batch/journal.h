// Finished rows, written as they come, so that a sweep that is killed can resume.
#pragma once

#include <unordered_map>

#include "support/io/descriptor.h"
#include "sweep/study.h"

namespace gfsim::sweep {

class Journal {
 public:
  // Opens or starts the file. Sweeps of one identity share it, and the rows of another are dropped. A file
  // that is no journal, or that a sweep of another identity is using, is an Error.
  Journal(std::string path, const std::string& identity);

  // What it held when it was opened.
  const std::unordered_map<std::uint64_t, Outcome>& outcomes() const { return outcomes_; }
  const Caveats& caveats() const { return caveats_; }
  bool dropped_other_sweep() const { return dropped_; }

  void record(std::uint64_t key, const Outcome& outcome) const;
  void record(std::size_t trace, const Caveat& caveat) const;

 private:
  void recover(std::string_view line);
  void append_line(const std::string& fields) const;
  void append(std::string_view text) const;
  std::string checksum(std::string_view text) const;
  [[noreturn]] void fail() const;

  std::string path_, header_;
  Descriptor file_;
  bool dropped_ = false;
  std::unordered_map<std::uint64_t, Outcome> outcomes_;
  Caveats caveats_;
};

// Whether results written to `output` will be a regular file, beside which others can be kept.
bool is_file_output(const std::string& output);
// Beside `output` if that is a regular file, and otherwise in the cache. Empty if there is no cache.
std::string journal_path(const std::string& output, const std::string& identity, Shard shard);

}  // namespace gfsim::sweep
