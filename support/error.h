#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace gfsim {

// Something that the user can mend: bad input, bad usage or a failed write. The message is complete.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}
  Error(const std::string& file, std::uint64_t line, const std::string& message)
      : std::runtime_error(file + ":" + std::to_string(line) + ": " + message) {}
};

}  // namespace gfsim
