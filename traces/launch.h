// What a PTO program needs in order to run and does not say itself.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "traces/target.h"

namespace gfsim::pto {

// Names go without their `%`. Values are text, such as "12", "0x40", "1.5" or "true", until the program says
// what type they have.
struct Launch {
  std::map<std::string, std::string> args;
  std::optional<std::uint32_t> blocks;                   // 1 if absent
  std::map<std::string, std::vector<std::string>> data;  // what scalar loads find at a pointer, repeating
  std::optional<std::string> fill;                       // what every other load finds
  std::vector<std::string> functions;                    // the entries; if empty, those that nobody calls
  std::optional<Target> arch;                            // if absent, the program's own

  bool operator==(const Launch&) const = default;
  bool empty() const { return *this == Launch{}; }
};

// Sets `arg.NAME`, `data.POINTER` (values with commas between), `blocks`, `fill`, `func` (names with commas
// between) or `arch`. Any other key, or a bad value, is an Error.
void set_launch_key(Launch& launch, std::string_view key, std::string_view value);

// A TOML file with those keys.
Launch read_launch(const std::string& path);

// The options that give this launch, such as "--blocks 24 --arg n=3072".
std::string to_options(const Launch& launch);

}  // namespace gfsim::pto
