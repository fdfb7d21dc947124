#include "sweep/toml_entries.h"

#include <toml++/toml.h>

#include <map>
#include <sstream>

#include "support/error.h"
#include "support/input.h"

namespace gfsim::sweep {
namespace {

constexpr std::size_t max_toml_bytes = std::size_t{1} << 16;

using EntriesByPlace = std::multimap<std::pair<toml::source_index, toml::source_index>, TomlEntry>;

std::string text_of(const toml::node& node) {
  if (node.is_string()) return **node.as_string();
  if (node.is_integer()) return std::to_string(**node.as_integer());
  std::ostringstream text;
  text << toml::node_view(node);
  return text.str();
}

void flatten(const toml::table& table, const std::string& prefix, EntriesByPlace& entries) {
  for (const auto& [key, node] : table) {
    TomlEntry entry{
        .name = prefix + std::string(key.str()), .is_list = node.is_array(), .line = key.source().begin.line};
    if (node.is_table()) {
      flatten(*node.as_table(), entry.name + ".", entries);
      continue;
    }
    if (entry.is_list) {
      for (const toml::node& item : *node.as_array()) entry.values.push_back(text_of(item));
    } else {
      entry.values.push_back(text_of(node));
    }
    entries.emplace(std::pair(key.source().begin.line, key.source().begin.column), std::move(entry));
  }
}

}  // namespace

const std::string& TomlEntry::value() const {
  if (is_list) throw Error(name + " takes one value, not a list");
  return values.front();
}

void for_each_toml_entry(const std::string& path, const std::function<void(const TomlEntry&)>& visit) {
  EntriesByPlace entries;
  try {
    flatten(toml::parse(read_text(path, max_toml_bytes)), "", entries);
  } catch (const toml::parse_error& error) {
    throw Error(path, error.source().begin.line, "not valid TOML: " + std::string(error.description()));
  }
  for (const auto& [place, entry] : entries) {
    try {
      visit(entry);
    } catch (const Error& error) {
      throw Error(path, place.first, error.what());
    }
  }
}

}  // namespace gfsim::sweep
