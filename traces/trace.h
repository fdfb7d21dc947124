// A whole trace in memory, for work that goes over it more than once.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "traces/reader.h"

namespace gfsim::pto {

struct Trace {
  // Keeps the next records, with which that fraction of the file has been read.
  void add(const Batch& batch, double fraction_read);
  // Keeps what the reader knows of its input, once that has been read.
  void finish(const Reader& reader);

  std::string name;
  std::map<std::uint32_t, std::vector<Record>> blocks;  // each in program order
  std::vector<std::string> notes;
  std::vector<std::shared_ptr<const void>> storage;
  // If the records were made by running a program:
  std::string program_text = {};
  std::optional<Target> target = {};
};

// How many records to make room for, once `read` of them were that fraction of the file.
std::size_t expected_records(std::uint64_t read, double fraction);

Trace load_trace(Reader& reader);
inline Trace load_trace(const std::string& path, const Launch& launch = {}) {
  return load_trace(*open_trace(path, launch));
}

}  // namespace gfsim::pto
