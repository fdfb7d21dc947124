#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "backends/rtl/verilog/source_file.h"

namespace gfsim::rtl {

// The identifiers of one scope of generated code. Callers add a prefix or suffix, so that none is a keyword.
class Names {
 public:
  // `wanted` with underscores for its dots, and a number after it if it is taken.
  std::string claim(std::string wanted) {
    std::ranges::replace(wanted, '.', '_');
    // Verilator renames what has a double underscore or is very long, and signals are looked up by name.
    wanted.erase(
        std::unique(wanted.begin(), wanted.end(), [](char a, char b) { return a == '_' && b == '_'; }),
        wanted.end());
    if (wanted.size() > max_length) wanted = "n" + wanted.substr(wanted.size() - max_length);
    std::string name = wanted;
    for (std::size_t number = taken_.size(); !taken_.insert(name).second; ++number)
      name = wanted + std::to_string(number);
    return name;
  }

 private:
  static constexpr std::size_t max_length = 80;
  NameSet taken_;
};

}  // namespace gfsim::rtl
