#include "traces/launch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "support/error.h"
#include "support/input.h"
#include "support/parse.h"
#include "support/text.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t max_launch_file_bytes = std::size_t{4} << 20;

std::string launch_word(std::string_view key, std::string_view text) {
  if (trimmed(text).empty()) throw Error(fmt::format("{} lacks a value", key));
  return std::string(trimmed(text));
}

std::vector<std::string> launch_words(std::string_view key, std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : fields_of(text, ',')) words.push_back(launch_word(key, word));
  return words;
}

// What follows the dot of `arg.NAME`. Users copy names from the program, where they start with a `%`.
std::string argument_name(std::string_view key) {
  std::string_view name = trimmed(key.substr(key.find('.') + 1));
  if (name.starts_with('%')) name.remove_prefix(1);
  if (name.empty()) throw Error(fmt::format("{} lacks a name", key.substr(0, key.find('.'))));
  return std::string(name);
}

// As it would be written on the command line.
std::string launch_text(const toml::node& node) {
  if (node.is_string()) return **node.as_string();
  if (node.is_integer()) return fmt::to_string(**node.as_integer());
  if (node.is_floating_point()) return fmt::to_string(**node.as_floating_point());
  if (node.is_boolean()) return fmt::to_string(**node.as_boolean());
  if (!node.is_array()) throw Error("expected a number, a string or a list of them");
  std::vector<std::string> items;
  for (const toml::node& item : *node.as_array()) items.push_back(launch_text(item));
  return fmt::to_string(fmt::join(items, ","));
}

void read_launch_table(Launch& launch, const toml::table& table, const std::string& prefix,
                       const std::string& path) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (node.is_table()) {
      read_launch_table(launch, *node.as_table(), key + ".", path);
      continue;
    }
    try {
      set_launch_key(launch, key, launch_text(node));
    } catch (const Error& error) {
      throw Error(path, name.source().begin.line, error.what());
    }
  }
}

}  // namespace

void set_launch_key(Launch& launch, std::string_view key, std::string_view value) {
  value = trimmed(value);
  if (key.starts_with("arg.")) {
    launch.args[argument_name(key)] = launch_word(key, value);
  } else if (key.starts_with("data.")) {
    launch.data[argument_name(key)] = launch_words(key, value);
  } else if (key == "fill") {
    launch.fill = launch_word(key, value);
  } else if (key == "func") {
    launch.functions = launch_words(key, value);
    for (std::string& name : launch.functions) name.erase(0, name.starts_with('@') ? 1 : 0);
  } else if (key == "blocks") {
    std::uint32_t blocks = 0;
    if (!parse_number(value, blocks) || blocks == 0 || blocks > max_blocks) {
      throw Error(fmt::format("blocks must be a whole number from 1 to {}, not '{}'", with_commas(max_blocks),
                              printable(std::string(value))));
    }
    launch.blocks = blocks;
  } else if (key == "arch") {
    const auto is = [&](std::string_view name) { return equal_ignoring_case(value, name); };
    if (!is("a2") && !is("a3") && !is("a2a3") && !is("a5"))
      throw Error(fmt::format("arch must be a2, a3, a2a3 or a5, not '{}'", printable(std::string(value))));
    launch.arch = is("a5") ? Target::a5 : Target::a3;
  } else {
    throw Error(
        fmt::format("a launch has no key '{}'; it has arg.NAME, data.POINTER, blocks, fill, func and arch",
                    printable(std::string(key))));
  }
}

Launch read_launch(const std::string& path) {
  Launch launch;
  try {
    read_launch_table(launch, toml::parse(read_text(path, max_launch_file_bytes)), "", path);
  } catch (const toml::parse_error& error) {
    throw Error(path, error.source().begin.line,
                "a launch file is TOML: " + std::string(error.description()));
  }
  return launch;
}

std::string to_options(const Launch& launch) {
  std::vector<std::string> options;
  options.reserve(launch.functions.size() + launch.args.size() + launch.data.size());
  for (const std::string& name : launch.functions) options.push_back("--func " + name);
  if (launch.arch) options.push_back(fmt::format("--arch {}", name_of(*launch.arch)));
  if (launch.blocks) options.push_back(fmt::format("--blocks {}", *launch.blocks));
  for (const auto& [name, value] : launch.args) options.push_back(fmt::format("--arg {}={}", name, value));
  for (const auto& [name, values] : launch.data)
    options.push_back(fmt::format("--data {}={}", name, fmt::join(values, ",")));
  if (launch.fill) options.push_back("--fill " + *launch.fill);
  return fmt::to_string(fmt::join(options, " "));
}

}  // namespace gfsim::pto
