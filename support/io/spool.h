#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>

#include "support/output.h"

namespace gfsim {

// Text that arrives in interleaved parts, and is to be written part after part, in bounded memory.
class Spool {
 public:
  void append(std::uint32_t part, std::string_view text);
  // Writes the parts in the order of their numbers.
  void drain(TextSink& out);

 private:
  struct Extent {
    std::uint64_t offset, size;
  };
  struct Part {
    std::vector<Extent> on_disk;
    std::string in_memory;
  };

  void spill();

  std::map<std::uint32_t, Part> parts_;
  std::uint64_t memory_bytes_ = 0, disk_bytes_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, nullptr};
};

}  // namespace gfsim
