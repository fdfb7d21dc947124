// What a command declares. Only command_line.cpp sees the command-line library, whose header is slow to
// compile.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace gfsim::cli {

enum class Exit : int { fine = 0, difference = 1, bad_input = 2, deadlock = 3 };

struct Option {
  std::string name;  // "--trace", "-o,--output", or with no dash a positional argument
  std::variant<bool*, std::string*, std::vector<std::string>*, std::uint64_t*> target;
  std::string value_name;  // "FILE"; empty for a flag
  std::string help;
  bool required = false;
  std::vector<std::string> choices = {};
};
using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

class Command {
 public:
  virtual ~Command() = default;
  virtual Options options() = 0;
  virtual Exit run() = 0;

  std::set<std::string> given;  // the long names of the options on the command line
};

struct CommandInfo {
  std::string name;  // "run", or "trace gen" for a command of a group
  std::string summary;
  std::string example;  // runs as written in an empty folder
  std::string alias = {};
  std::unique_ptr<Command> (*make)() = nullptr;
};

inline std::vector<CommandInfo>& commands() {
  static std::vector<CommandInfo> all;
  return all;
}

// A command's file defines one of these, so adding a command touches no list.
template <class Concrete>
struct Registration {
  explicit Registration(CommandInfo info) {
    info.make = []() -> std::unique_ptr<Command> { return std::make_unique<Concrete>(); };
    commands().push_back(std::move(info));
  }
};

}  // namespace gfsim::cli
