// A TOML file as a flat list, however its tables and dotted keys were written.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace gfsim::sweep {

struct TomlEntry {
  std::string table() const { return name.substr(0, name.find('.')); }
  std::string key() const { return name.substr(name.find('.') + 1); }  // within that table
  // A list is an Error.
  const std::string& value() const;

  std::string name;                 // with all its tables, joined by dots
  std::vector<std::string> values;  // as a command line would give them
  bool is_list = false;
  std::uint64_t line = 0;
};

// In the order of the file. An Error from `visit` gets the file and the line.
void for_each_toml_entry(const std::string& path, const std::function<void(const TomlEntry&)>& visit);

}  // namespace gfsim::sweep
